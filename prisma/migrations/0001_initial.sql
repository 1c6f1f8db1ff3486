-- Up Migration

CREATE TYPE role AS ENUM ('admin', 'member', 'viewer');
CREATE TYPE token_kind AS ENUM ('machine', 'api');

CREATE TABLE people (
  id            serial PRIMARY KEY,
  email         text NOT NULL UNIQUE,
  name          text NOT NULL,
  role          role NOT NULL,
  password_hash text NOT NULL,
  session_epoch integer NOT NULL DEFAULT 0,
  created_at    timestamptz(3) NOT NULL DEFAULT now(),
  removed_at    timestamptz(3)
);

CREATE TABLE invitations (
  id         serial PRIMARY KEY,
  hash       text NOT NULL UNIQUE,
  email      text,
  role       role NOT NULL,
  inviter_id integer REFERENCES people,
  expires_at timestamptz(3) NOT NULL
);

CREATE TABLE tokens (
  id           serial PRIMARY KEY,
  hash         text NOT NULL UNIQUE,
  kind         token_kind NOT NULL,
  name         text NOT NULL,
  person_id    integer NOT NULL REFERENCES people,
  created_at   timestamptz(3) NOT NULL DEFAULT now(),
  last_used_at timestamptz(3),
  revoked_at   timestamptz(3)
);

CREATE TABLE logins (
  hash        text PRIMARY KEY,
  code        text NOT NULL UNIQUE,
  machine     text NOT NULL,
  person_id   integer REFERENCES people,
  is_approved boolean,
  expires_at  timestamptz(3) NOT NULL
);

CREATE TABLE repos (
  id     serial PRIMARY KEY,
  key    text NOT NULL UNIQUE,
  name   text NOT NULL,
  server text
);

CREATE TABLE policies (
  repo_id    integer NOT NULL REFERENCES repos,
  hash       text NOT NULL,
  body       json NOT NULL,
  branch     text,
  person_id  integer NOT NULL REFERENCES people,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (repo_id, hash)
);

CREATE TABLE policy_versions (
  repo_id    integer NOT NULL,
  version    integer NOT NULL,
  hash       text NOT NULL,
  summary    text NOT NULL,
  reason     text NOT NULL,
  author_id  integer NOT NULL REFERENCES people,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (repo_id, version),
  FOREIGN KEY (repo_id, hash) REFERENCES policies
);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'Rows of % are immutable', TG_TABLE_NAME;
END $$;

CREATE TRIGGER immutable BEFORE UPDATE OR DELETE ON policies FOR EACH ROW EXECUTE FUNCTION refuse_change();
CREATE TRIGGER immutable BEFORE UPDATE OR DELETE ON policy_versions FOR EACH ROW EXECUTE FUNCTION refuse_change();

-- Each combination of the values that every view filters by. Bulk tables hold only its id.
CREATE TABLE scopes (
  id        serial PRIMARY KEY,
  repo_id   integer NOT NULL REFERENCES repos,
  person_id integer NOT NULL REFERENCES people,
  folder    text NOT NULL,
  branch    text NOT NULL,
  UNIQUE (person_id, repo_id, folder, branch)
);

CREATE TABLE sessions (
  id         serial PRIMARY KEY,
  person_id  integer NOT NULL REFERENCES people,
  key        text NOT NULL,
  started_at timestamptz(3) NOT NULL,
  last_at    timestamptz(3) NOT NULL,
  UNIQUE (person_id, key)
);

-- A partitioned table's unique key must hold the time, which differs between two reports of one event.
CREATE TABLE event_keys (
  id uuid PRIMARY KEY,
  at timestamptz(3) NOT NULL
);

-- The bulk tables have no foreign keys: each would cost a look-up for every row ingested.
CREATE TABLE events (
  at              timestamptz(3) NOT NULL,
  id              uuid NOT NULL,
  session_id      integer NOT NULL,
  scope_id        integer NOT NULL,
  token_id        integer,
  duration_ms     integer,
  kind            text NOT NULL,
  detail          text,
  agent           text NOT NULL,
  agent_version   text,
  permission_mode text,
  model           text,
  policy_hash     text,
  call_id         text,
  tool            text,
  target          text,
  families        text[],
  failed_families text[],
  rules           text[],
  stages          text[],
  status          text,
  refused_by      text,
  refused_rule    text,
  extra           jsonb,
  PRIMARY KEY (at, id)
) PARTITION BY RANGE (at);

CREATE INDEX events_session ON events (session_id);

-- Attaching a table, unlike creating a partition, lets reads and writes of events go on.
CREATE FUNCTION ensure_event_partition(moment timestamptz) RETURNS void LANGUAGE plpgsql SET timezone = 'UTC' AS $$
DECLARE
  month timestamptz := date_trunc('month', moment);
  name text := 'events_' || to_char(month, 'YYYY_MM');
BEGIN
  IF to_regclass(name) IS NOT NULL THEN RETURN; END IF;
  LOCK TABLE ONLY events IN SHARE UPDATE EXCLUSIVE MODE;
  IF to_regclass(name) IS NOT NULL THEN RETURN; END IF;
  EXECUTE format('CREATE TABLE %I (LIKE events)', name);
  EXECUTE format('ALTER TABLE events ATTACH PARTITION %I FOR VALUES FROM (%L) TO (%L)', name, month, month + interval '1 month');
END $$;

-- Every figure is kept by quarter hour and by UTC day, for its scope and, as scope 0, for the whole team.
CREATE TABLE rollups (
  bucket    timestamptz(3) NOT NULL,
  amount    bigint NOT NULL,
  count     integer NOT NULL,
  scope_id  integer NOT NULL,
  minutes   smallint NOT NULL,
  is_team   boolean NOT NULL,
  measure   text COLLATE "C" NOT NULL,
  key       text COLLATE "C" NOT NULL,
  part      text COLLATE "C" NOT NULL,
  PRIMARY KEY (measure, is_team, minutes, bucket, scope_id, key, part)
) WITH (fillfactor = 85);

-- A null path is a failure that no edit explains.
CREATE TABLE episodes (
  session_id integer NOT NULL,
  ordinal    integer NOT NULL,
  scope_id   integer NOT NULL,
  path       text,
  blame      text,
  family     text NOT NULL,
  edit_id    uuid,
  check_id   uuid NOT NULL,
  fix_id     uuid,
  failures   integer NOT NULL,
  broke_at   timestamptz(3) NOT NULL,
  fixed_at   timestamptz(3),
  PRIMARY KEY (session_id, ordinal)
);

CREATE INDEX episodes_broke_at ON episodes (broke_at);
