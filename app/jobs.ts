import { approvalExpiryJob } from "@/features/approvals";
import { digestJob } from "@/features/digest";
import { deliveryJob, noticeExpiryJob } from "@/features/notifications";
import { retentionJob } from "@/features/privacy";
import type { Job } from "@/server/jobs/job";
import { deleteExpiredJob } from "@/server/jobs/delete-expired";

/** Every recurring job. Each starts with the server, and runs on one replica at a time. */
export const JOBS: Job[] = [
  deleteExpiredJob,
  deliveryJob,
  noticeExpiryJob,
  digestJob,
  approvalExpiryJob,
  retentionJob,
];
