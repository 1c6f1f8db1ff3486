-- Up Migration

CREATE TYPE role AS ENUM ('admin', 'member', 'viewer');
CREATE TYPE token_kind AS ENUM ('machine', 'api');

CREATE TABLE people (
  id               serial PRIMARY KEY,
  email            text NOT NULL UNIQUE,
  name             text NOT NULL,
  role             role NOT NULL,
  password_hash    text,
  session_epoch    integer NOT NULL DEFAULT 0,
  created_at       timestamptz(3) NOT NULL DEFAULT now(),
  removed_at       timestamptz(3),
  is_person        boolean NOT NULL DEFAULT true,
  is_email_vouched boolean NOT NULL DEFAULT true,
  CONSTRAINT ci_agent_has_no_account CHECK (is_person OR (password_hash IS NULL AND role = 'member'))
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
  -- For an edit made in git: the version that its file said it came from.
  base_version integer,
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
  evidence   text,
  was_ready  boolean,
  -- The edit made in git that this version took in, which it need not equal.
  adopted_hash text,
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
  events    bigint NOT NULL,
  UNIQUE (person_id, repo_id, folder, branch)
) WITH (fillfactor = 80);

CREATE INDEX scopes_repo ON scopes (repo_id);
CREATE INDEX scopes_branch ON scopes (branch);
CREATE INDEX scopes_folder ON scopes (folder);

-- The filters that match too many events to count afresh, and so have rollups. Null matches anything.
-- One with a repository adds only that repository's quarter hours to the same filter without it.
CREATE TABLE segments (
  id        serial PRIMARY KEY,
  repo_id   integer REFERENCES repos,
  person_id integer REFERENCES people,
  folder    text,
  branch    text,
  UNIQUE NULLS NOT DISTINCT (person_id, folder, branch, repo_id)
);

INSERT INTO segments (id) VALUES (0);

-- What many events have in common. The id is a hash of the rest.
CREATE TABLE contexts (
  id              bigint PRIMARY KEY,
  agent           text NOT NULL,
  agent_version   text,
  permission_mode text,
  model           text,
  policy_hash     text
);

CREATE TABLE sessions (
  id         serial PRIMARY KEY,
  person_id  integer NOT NULL REFERENCES people,
  key        text NOT NULL,
  started_at timestamptz(3) NOT NULL,
  last_at    timestamptz(3) NOT NULL,
  scope_ids  integer[],
  UNIQUE (key, person_id)
);

CREATE INDEX sessions_started_at ON sessions (started_at);
CREATE INDEX sessions_person ON sessions (person_id, last_at);

-- What each machine last reported from each repository.
CREATE TABLE checkouts (
  token_id    integer NOT NULL REFERENCES tokens,
  repo_id     integer NOT NULL REFERENCES repos,
  last_at     timestamptz(3) NOT NULL,
  policy_hash text,
  branch      text,
  started_at  timestamptz(3),
  problems    text[],
  PRIMARY KEY (token_id, repo_id)
);

-- Advanced after each commit of events, so that an open page can cheaply ask whether anything is new.
CREATE SEQUENCE pulse;

-- The bulk tables have no foreign keys: each would cost a look-up for every row ingested.
CREATE TABLE events (
  at              timestamptz(3) NOT NULL,
  context_id      bigint NOT NULL,
  id              uuid NOT NULL,
  turn            uuid,
  session_id      integer NOT NULL,
  scope_id        integer NOT NULL,
  token_id        integer,
  duration_ms     integer,
  is_imported     boolean NOT NULL,
  -- Its own time could not be right, so `at` is when it arrived.
  is_retimed      boolean,
  kind            text NOT NULL,
  status          text,
  detail          text,
  tool            text,
  families        text[],
  failed_families text[],
  edited_paths    text[],
  builtins        text[],
  rules           text[],
  stages          text[],
  refused_by      text,
  refused_rule    text,
  allow_entry     text,
  tokens          integer[],
  target          text,
  call_id         text,
  facts           text,
  terms           integer[],
  extra           jsonb
) PARTITION BY RANGE (at);

CREATE FUNCTION hour_of(at timestamptz) RETURNS timestamptz LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN date_bin('1 hour', at, 'epoch');

-- Postgres stores a repeated key once, so an index of hours is a quarter the size of one of instants.
CREATE INDEX events_hour ON events (hour_of(at), kind);
CREATE INDEX events_session ON events (session_id, hour_of(at));
CREATE INDEX events_scope ON events (scope_id);
CREATE INDEX events_matched ON events (at) WHERE kind = 'call' AND rules IS NOT NULL;
CREATE INDEX events_matched_scope ON events (scope_id) WHERE kind = 'call' AND rules IS NOT NULL;
CREATE INDEX events_risky ON events (at) WHERE builtins IS NOT NULL;
CREATE INDEX events_unsuccessful ON events (status, at) WHERE status <> 'ok';
-- Those whose second report may give quite another time, and so name another month.
CREATE INDEX events_loosely_timed ON events (id) WHERE is_imported OR is_retimed;
-- Every search reads the whole list of pending entries, so it is kept short.
CREATE INDEX events_terms ON events USING gin (terms) WITH (gin_pending_list_limit = 1024) WHERE terms IS NOT NULL;

-- Attaching a table, unlike creating a partition, lets reads and writes of events go on. Each month has its own
-- key, since a partitioned table's would have to hold the time, which differs between two reports of one event.
CREATE FUNCTION ensure_event_partition(moment timestamptz) RETURNS void LANGUAGE plpgsql SET timezone = 'UTC' AS $$
DECLARE
  month timestamptz := date_trunc('month', moment);
  name text := 'events_' || to_char(month, 'YYYY_MM');
BEGIN
  IF to_regclass(name) IS NOT NULL THEN RETURN; END IF;
  LOCK TABLE ONLY events IN SHARE UPDATE EXCLUSIVE MODE;
  IF to_regclass(name) IS NOT NULL THEN RETURN; END IF;
  EXECUTE format('CREATE TABLE %I (LIKE events, PRIMARY KEY (id))', name);
  EXECUTE format('ALTER TABLE events ATTACH PARTITION %I FOR VALUES FROM (%L) TO (%L)', name, month, month + interval '1 month');
END $$;

-- For each hour of a session, a Bloom filter of what its events hold. Lists and searches read only hours that may match.
CREATE TABLE session_hours (
  hour       timestamptz(3) NOT NULL,
  session_id integer NOT NULL,
  marks      varbit NOT NULL,
  PRIMARY KEY (session_id, hour)
);

CREATE INDEX session_hours_hour ON session_hours (hour);

-- Events before the latest of these were dropped. Their rollups remain.
CREATE TABLE horizons (
  at timestamptz(3) PRIMARY KEY
);

-- What people have deleted, so that nothing brings it back: all up to a time, and whatever else was stored then.
CREATE TABLE erasures (
  person_id integer PRIMARY KEY REFERENCES people,
  at        timestamptz(3) NOT NULL
);

CREATE TABLE erased_events (
  id uuid PRIMARY KEY
);

-- Repository 0 stands for all of them, and a measure is its id in features/analytics/measure-ids.ts.
-- An amount can hold several counters side by side, 24 digits each.
CREATE TABLE rollups (
  bucket     timestamptz(3) NOT NULL,
  segment_id integer NOT NULL,
  repo_id    integer NOT NULL,
  count      integer NOT NULL,
  minutes    smallint NOT NULL,
  measure    smallint NOT NULL,
  key        text COLLATE "C" NOT NULL,
  part       text COLLATE "C" NOT NULL,
  amount     numeric,
  people     varbit,
  PRIMARY KEY (segment_id, minutes, measure, bucket, repo_id, key, part)
) WITH (fillfactor = 92);

-- A set of people is a string of bits, one for each id, so that sets merge by OR.
CREATE FUNCTION with_person(people varbit, id integer) RETURNS varbit LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN set_bit(people || repeat('0', id + 1 - length(people))::varbit, id, 1);

-- A null path is a failure that no edit explains.
CREATE TABLE episodes (
  session_id integer NOT NULL,
  ordinal    integer NOT NULL,
  scope_id   integer NOT NULL,
  repo_id    integer NOT NULL,
  path       text COLLATE "C",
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
CREATE INDEX episodes_file ON episodes (repo_id, path);

-- US dollars for a million tokens, from a UTC day until the model's next row.
CREATE TABLE prices (
  model          text NOT NULL,
  from_day       date NOT NULL,
  input          double precision NOT NULL,
  output         double precision NOT NULL,
  cache_write_5m double precision NOT NULL,
  cache_write_1h double precision NOT NULL,
  cache_read     double precision NOT NULL,
  PRIMARY KEY (model, from_day)
);

INSERT INTO prices
SELECT unnest(models), '2025-01-01', input, output, input * 1.25, input * 2, cache_read
FROM (VALUES
  ('{claude-fable-5-1}'::text[], 10, 50, 0.25),
  ('{claude-fable-5}', 10, 50, 1),
  ('{claude-opus-5-6, claude-opus-5-5}', 4, 20, 0.2),
  ('{claude-opus-5, claude-opus-4-8, claude-opus-4-7, claude-opus-4-6, claude-opus-4-5}', 5, 25, 0.5),
  ('{claude-opus-4-1, claude-opus-4}', 15, 75, 1.5),
  ('{claude-sonnet-5-6, claude-sonnet-5-5}', 2, 10, 0.1),
  ('{claude-sonnet-5}', 2, 10, 0.2),
  ('{claude-sonnet-4-6, claude-sonnet-4-5, claude-sonnet-4}', 3, 15, 0.3),
  ('{claude-haiku-4-5}', 1, 5, 0.1)
) listed (models, input, output, cache_read);

CREATE TABLE wrong_hits (
  event_id   uuid NOT NULL,
  rule       text NOT NULL,
  person_id  integer NOT NULL REFERENCES people,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (event_id, rule)
);

CREATE TABLE proposals (
  id           serial PRIMARY KEY,
  repo_id      integer NOT NULL REFERENCES repos,
  base_version integer NOT NULL,
  change       json NOT NULL,
  summary      text NOT NULL,
  reason       text NOT NULL,
  author_id    integer NOT NULL REFERENCES people,
  created_at   timestamptz(3) NOT NULL DEFAULT now()
);

CREATE TABLE dismissals (
  key        text PRIMARY KEY,
  person_id  integer NOT NULL REFERENCES people,
  created_at timestamptz(3) NOT NULL DEFAULT now()
);

-- What the agent did after a refused call, and the call that shows it.
CREATE TABLE next_steps (
  event_id uuid PRIMARY KEY,
  step     text NOT NULL,
  next_id  uuid
);

-- A command that failed, and another way to do the same that then worked.
CREATE TABLE switches (
  event_id   uuid PRIMARY KEY,
  at         timestamptz(3) NOT NULL,
  session_id integer NOT NULL,
  scope_id   integer NOT NULL,
  tried      text NOT NULL,
  works      text NOT NULL,
  detail     jsonb NOT NULL
);

CREATE INDEX switches_at ON switches (at);
