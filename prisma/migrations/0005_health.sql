-- Up Migration

-- Each machine's latest report of its own state.
CREATE TABLE machine_reports (
  token_id    integer PRIMARY KEY REFERENCES tokens ON DELETE CASCADE,
  reported_at timestamptz(3) NOT NULL,
  report      jsonb NOT NULL
);

-- The latest time that each machine paused or resumed recording.
CREATE TABLE machine_pauses (
  token_id  integer PRIMARY KEY REFERENCES tokens ON DELETE CASCADE,
  at        timestamptz(3) NOT NULL,
  is_paused boolean NOT NULL
);
