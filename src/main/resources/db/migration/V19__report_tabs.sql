-- The fields of a report that a node of the second release would refuse.
alter table import_job add column later_additions json not null default '{}';
