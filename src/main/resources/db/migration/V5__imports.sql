create table import_job (
  id uuid primary key,
  owner text not null,
  report json not null,
  -- Its node touches this while it runs, so an import that died can be told from a slow one.
  seen_at timestamptz not null
);

-- What became of each row, a batch at a time. It names links by code alone, so erasing need not look here.
create table import_result (
  job_id uuid not null references import_job on delete cascade,
  number integer not null,
  results json not null,
  primary key (job_id, number)
);

-- The spellings that a dry run would have taken so far.
create unlogged table import_claim (
  job_id uuid not null,
  spelling uuid not null,
  url uuid not null,
  primary key (job_id, spelling)
);

-- The link made for each row that came with no code, so that the same row never makes another.
create table import_origin (
  digest uuid primary key,
  link_id bigint not null
);
