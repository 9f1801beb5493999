-- One row for each run of a node, with the last batch stored, so that a repeat is ignored.
create table click_writer (
  id uuid primary key,
  batch bigint not null,
  seen_at timestamptz not null
);

-- Clicks that are safe but not yet in the roll-ups. Batch.java gives the format.
create table click_batch (
  id bigint generated always as identity primary key,
  data bytea not null
);
alter table click_batch alter data set storage external;

-- In details, a name's first letter gives its dimension: see Dimension.java.
-- Here and in click_day, the rows of link_id 0 are the sum of all links.
create table click_quarter (
  link_id bigint not null,
  start timestamptz not null,
  clicks bigint not null,
  bots bigint not null,
  details json not null,
  primary key (link_id, start)
) with (fillfactor = 45);
create index click_quarter_start on click_quarter (start);

-- A UTC day of old quarters. The arrays keep each quarter's counts, for any time zone.
create table click_day (
  link_id bigint not null,
  start timestamptz not null,
  quarters smallint[] not null,
  clicks bigint[] not null,
  bots bigint[] not null,
  details json not null,
  primary key (link_id, start)
);
create index click_day_start on click_day (start);

-- Apart from link, so that counting never rewrites that table's indexes.
create table link_total (
  link_id bigint primary key,
  clicks bigint not null,
  bots bigint not null
);
