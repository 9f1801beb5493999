alter table share
  -- Whether a hand-over gave it to its present owner.
  add column inherited boolean not null default false,
  -- The hand-overs of the owner that the filter names: when the first was, who got links, and who gave some.
  add column handed_over_at timestamptz,
  add column heirs text[] not null default '{}',
  add column givers text[] not null default '{}';

-- Who had a share before an edit moved it, so that undoing the edit can give it back.
create table share_move (
  job_id uuid not null references import_job on delete cascade,
  share_id uuid not null references share on delete cascade,
  new_owner text not null,
  owner text not null,
  key_id uuid references api_key on delete cascade,
  person_id uuid references person,
  inherited boolean not null,
  primary key (job_id, share_id)
);

-- What an edit did to shares and webhooks. It is not in the report, where an older node would fail on it.
create table edit_effect (
  job_id uuid primary key references import_job on delete cascade,
  old_tag text,
  new_tag text,
  followed boolean not null default false,
  notice text
);

alter table webhook
  add column paused boolean not null default false,
  -- The receiver answered with this status, and asked to be left alone until this time.
  add column held_by integer,
  add column held_until timestamptz;
