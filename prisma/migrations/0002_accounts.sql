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

CREATE TABLE identities (
  issuer    text NOT NULL,
  subject   text NOT NULL,
  person_id integer NOT NULL REFERENCES people ON DELETE CASCADE,
  PRIMARY KEY (issuer, subject),
  UNIQUE (person_id, issuer)
);

CREATE TABLE browser_sessions (
  id         text PRIMARY KEY,
  person_id  integer NOT NULL REFERENCES people ON DELETE CASCADE,
  epoch      integer NOT NULL,
  expires_at timestamptz(3) NOT NULL
);

CREATE TABLE rate_limits (
  key        text PRIMARY KEY,
  count      integer NOT NULL,
  expires_at timestamptz(3) NOT NULL
);
