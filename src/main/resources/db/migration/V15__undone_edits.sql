-- The edits that have been undone, each with the edit that undid it.
create table edit_undo (
  job_id uuid primary key references import_job on delete cascade,
  undo_id uuid not null references import_job on delete cascade,
  -- The links that the undo left as they were.
  rejected bigint not null
);
create index edit_undo_by on edit_undo (undo_id);
