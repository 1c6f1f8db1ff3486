-- Up Migration

-- While a job runs, `due_at` is the end of its holder's lease.
CREATE TABLE jobs (
  name   text PRIMARY KEY,
  holder text NOT NULL,
  due_at timestamptz NOT NULL
);
