-- Up Migration

CREATE TABLE audit_entries (
  id        serial PRIMARY KEY,
  at        timestamptz(3) NOT NULL DEFAULT now(),
  person_id integer REFERENCES people,
  token_id  integer REFERENCES tokens ON DELETE SET NULL,
  action    text NOT NULL,
  detail    json NOT NULL
);
CREATE INDEX audit_entries_at ON audit_entries (at);

CREATE TABLE team_settings (
  key   text PRIMARY KEY,
  value jsonb NOT NULL
);
