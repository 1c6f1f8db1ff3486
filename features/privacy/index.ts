export { deleteData, deletionSchema } from "./delete-data";
export { exportOwnData } from "./export-data";
export { namesSchema, readNames, setNames } from "./names";
export { readRetention, retentionJob, retentionSchema, setRetention } from "./retention";
export { previewScrub, scrub, scrubSchema } from "./scrub";
