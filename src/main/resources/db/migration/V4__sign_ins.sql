-- Logins to the web app. Revoking a key ends them.
create table sign_in (
  hash text collate "C" primary key,
  key_id uuid not null references api_key on delete cascade,
  expires_at timestamptz not null
);
