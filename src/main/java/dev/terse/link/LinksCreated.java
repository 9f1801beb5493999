package dev.terse.link;

import java.util.Collection;

/** Published on the node that made these links, once they are committed. */
public record LinksCreated(Collection<Link> links) {}
