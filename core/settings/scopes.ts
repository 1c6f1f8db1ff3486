export const SETTINGS_SCOPES = ["project", "local", "user", "managed"] as const;

export type SettingsScope = (typeof SETTINGS_SCOPES)[number];
