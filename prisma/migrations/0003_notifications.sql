-- Up Migration

-- While a job runs, `due_at` is the end of its holder's lease.
CREATE TABLE jobs (
  name   text PRIMARY KEY,
  holder text NOT NULL,
  due_at timestamptz NOT NULL
);

CREATE TABLE webhooks (
  id           serial PRIMARY KEY,
  -- Null for the team's.
  person_id    integer REFERENCES people ON DELETE CASCADE,
  -- Null for every repository.
  repo_id      integer REFERENCES repos ON DELETE CASCADE,
  name         text NOT NULL,
  format       text NOT NULL,
  topics       text[],
  host         text NOT NULL,
  -- The address and the signing key, encrypted with the server's secret.
  sealed       text NOT NULL,
  -- Where its creator reached this server, for links when HOOKLINE_URL is not set.
  origin       text NOT NULL,
  time_zone    text NOT NULL,
  digest_at    timestamptz(3),
  not_before   timestamptz(3) NOT NULL DEFAULT '2000-01-01',
  -- For each topic, the instant until which its notices gather into one message.
  quiet_until  jsonb NOT NULL DEFAULT '{}',
  failures     integer NOT NULL DEFAULT 0,
  last_error   text,
  last_sent_at timestamptz(3),
  is_stopped   boolean NOT NULL DEFAULT false
);

-- The outbox. A row is written with the change that it tells of, and deleted once it is delivered.
CREATE TABLE notices (
  id         bigserial PRIMARY KEY,
  webhook_id integer NOT NULL REFERENCES webhooks ON DELETE CASCADE,
  topic      text NOT NULL,
  -- What it is about, by which it is withdrawn when that is over.
  subject    text,
  content    jsonb NOT NULL,
  -- Set at the first attempt, so that a retry is the same message.
  message_id uuid,
  expires_at timestamptz(3) NOT NULL
);

CREATE INDEX notices_webhook ON notices (webhook_id, id);

CREATE TABLE approvals (
  id          uuid PRIMARY KEY,
  person_id   integer NOT NULL REFERENCES people ON DELETE CASCADE,
  token_id    integer NOT NULL REFERENCES tokens ON DELETE CASCADE,
  session     text NOT NULL,
  repo        text NOT NULL,
  tool        text NOT NULL,
  -- The whole call, as JSON. Null as soon as it is no longer pending.
  call        text,
  status      text NOT NULL DEFAULT 'pending',
  created_at  timestamptz(3) NOT NULL DEFAULT now(),
  deadline_at timestamptz(3) NOT NULL,
  -- Each poll moves it toward the deadline, so that a request soon ends when its machine goes away.
  expires_at  timestamptz(3) NOT NULL
);

CREATE INDEX approvals_pending ON approvals (person_id) WHERE status = 'pending';
