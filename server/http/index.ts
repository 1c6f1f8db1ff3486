export { describeIssue, idParams, idText, integerText, queryText } from "./fields";
export { answerList, listRoute, type List, MAX_CSV_ROWS, type Page, pagingSchema, slice } from "./list";
export { publicUrl } from "./public-url";
export { clientAddress, countAttempt, limitFailures, TooManyAttempts } from "./rate-limit";
export { ANY_CREDENTIAL, route } from "./route";
