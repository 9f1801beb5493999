alter table domain
  -- Null if anybody may create links on the domain.
  add column owners text[],
  add column private boolean not null default false,
  add column staff_only boolean not null default false,
  add column name text,
  add column contact text;

-- The domains that a job has touched. It is null unless the job ran to its end.
alter table import_job add column domains integer[];

-- Which private domains have their own sums of clicks, and how far those are built: see Sums.java.
create table click_sums (
  private_domains integer[] not null,
  -- Null once all days are built.
  next_day timestamptz
);
insert into click_sums values ('{}', null);
