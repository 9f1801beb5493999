create table link_event (
  id bigint generated always as identity primary key,
  link_id bigint not null,
  at timestamptz not null,
  actor text not null,
  action text not null,
  changes json not null
);
create index link_event_link on link_event (link_id, id);

create table blocked_host (
  host text collate "C" primary key,
  created_at timestamptz not null default now()
);

create table idempotency (
  owner text collate "C" not null,
  key text collate "C" not null,
  request uuid not null,
  created_at timestamptz not null,
  outcomes text not null,
  primary key (owner, key)
);
create index idempotency_age on idempotency (created_at);

create extension if not exists pg_trgm;

create function link_text(code text, url text, words text) returns text
  language sql immutable parallel safe
  as $$ select lower(code || ' ' || left(url, 1024)) || ' ' || coalesce(words, '') $$;

create index link_search on link using gin (link_text(code, url, words) gin_trgm_ops);
create index link_tags on link using gin (tags) where tags <> '{}';
create index link_tagged on link (created_at) where tags <> '{}';
create index link_newest on link (created_at, id);
create index link_owner on link (owner, created_at, id);
create index link_domain on link (domain_id, created_at, id);
create index link_deleted on link (created_at, id) where deleted;
-- Lets a fold of clicks find the erased links without reading the others.
create index link_erased on link (id) where erased;
create index link_total_clicks on link_total (clicks, link_id);
