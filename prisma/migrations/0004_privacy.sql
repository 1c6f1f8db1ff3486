-- Up Migration

-- Enough to know a scrubbed string when it arrives again, without holding the string.
CREATE TABLE scrubs (
  id          serial PRIMARY KEY,
  length      integer NOT NULL,
  -- Sixteen bits of its first characters, which say where in a text the hash is worth trying.
  fingerprint integer NOT NULL,
  salt        text NOT NULL,
  hash        text NOT NULL
);
