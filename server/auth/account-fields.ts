import * as v from "valibot";

export const emailSchema = v.pipe(
  v.string(),
  v.trim(),
  v.toLowerCase(),
  v.maxLength(254),
  v.rfcEmail("That is not an email address"),
);

export const passwordSchema = v.pipe(
  v.string(),
  v.minLength(8, "A password needs at least 8 characters"),
  v.maxLength(1000),
);

export const nameSchema = v.pipe(v.string(), v.trim(), v.nonEmpty("Give a name"), v.maxLength(100));
