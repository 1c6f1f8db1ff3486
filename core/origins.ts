export function isLoopback(origin: string): boolean {
  return /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\])$/.test(new URL(origin).hostname);
}

/** Whether others on the network could read a token that is sent there. */
export function isExposed(origin: string): boolean {
  return origin.startsWith("http:") && !isLoopback(origin);
}
