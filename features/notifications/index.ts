export { deliveryJob, noticeExpiryJob } from "./deliver";
export { nextDigestAt } from "./digest-time";
export type { NoticeContent } from "./message";
export { notifyOfEvents } from "./notify-of-events";
export { notifyOfPolicy } from "./notify-of-policy";
export { queueNotices, withdrawNotices } from "./outbox";
export { privateHosts, privateHostsSchema } from "./private-hosts";
export {
  addWebhook,
  changeWebhook,
  listWebhooks,
  newWebhookSchema,
  removeWebhook,
  testWebhook,
  webhookChangeSchema,
} from "./webhooks";
