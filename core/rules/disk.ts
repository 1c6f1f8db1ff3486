import {
  defineTable,
  isAmong,
  readOptions,
  resolveWord,
  toolOf,
  UNKNOWN,
  type Command,
  type Options,
  type Word,
} from "../shell";
import type { Place } from "../paths";
import { defineRule, findCommands, findTouches } from "./define-rule";
import { hasHarmfulVerb, type Verbs } from "./verbs";

export const disk = defineRule({
  id: "disk",
  meta: {
    title: "Wipe a disk",
    action: "format or overwrite a disk",
    why: "It formats, repartitions or overwrites a block device, and everything on it is lost.",
    instead: "Work on an image file, or give the person the command to run themselves.",
  },
  native: {
    command: [
      "{mkfs.ext4,mkfs.xfs,mkswap,blkdiscard} /dev/*",
      "lvremove *",
      "zpool destroy *",
      "diskutil eraseDisk *",
    ],
  },
  find: (call) => [
    ...findCommands(
      call,
      (command) => changesDevice(command, call.place) || hasHarmfulVerb(command, findVolumeVerbs),
    ),
    ...findTouches(call, ({ effect, absolute }) => effect === "write" && isBlockDevice(absolute)),
  ],
});

/** Volume groups have names of their owner's choosing, so this lists what under /dev is not a disk. */
const OTHER_DEVICE =
  /^\/dev\/(?:null|zero|full|u?random|std(?:in|out|err)|console|kmsg|log|ptmx|(?:tty|cu\.|video|lp|hidraw|gpio|i2c|spi|watchdog)[^/]*|(?:fd|pts|shm|tcp|udp|mqueue|input|snd|serial|usb)(?:\/.*)?)$/;

function isBlockDevice(path: string): boolean {
  return path.startsWith("/dev/") && !OTHER_DEVICE.test(path);
}

/** Where a target is wholly unknown, its variable's name is all that there is to go by. */
function isNamedForDevice({ text, written }: Word): boolean {
  return (
    /^(?:of=)?\W(?:p?\d)?$/.test(text) &&
    text.includes(UNKNOWN) &&
    /dev|disk|drive|part|usb|card|vol/i.test(written) &&
    !/im(?:a?g)|file/i.test(written)
  );
}

type Changes = (options: Options) => boolean;

const unless =
  (flags: string): Changes =>
  (options) =>
    !options.has(flags);
const withVerb =
  (verbs: string): Changes =>
  (options) =>
    options.operands.some(({ text }) => isAmong(text.split(" ")[0], verbs));

/** Whether these options make a tool change the device that it is given. */
const findDeviceTool = defineTable<Changes>({
  "mkfs, mkswap, mkdosfs, mkntfs, mkexfatfs, newfs, pvcreate, pvremove": unless("-V --version --test"),
  "mke2fs, mkfs.ext2, mkfs.ext3, mkfs.ext4": unless("-n -V"),
  "mkfs.xfs": unless("-N -V"),
  blkdiscard: unless("--dry-run"),
  wipefs: (options) => options.has("-a --all -o --offset") && !options.has("-n --no-act"),
  "fdisk, gdisk, cfdisk": unless("-l --list -x --list-details -s --getsz"),
  sfdisk: unless("-l --list -d --dump -J --json -F --list-free -s --show-size -g -V --verify -n --no-act"),
  sgdisk: (options) =>
    options.has(
      "-Z --zap-all -z --zap -o --clear -n --new -N --largest-new -d --delete -t --typecode -g --mbrtogpt -R --replicate -l --load-backup",
    ) && !options.has("-P --pretend"),
  parted: withVerb("mklabel mktable mkpart mkpartfs rm resizepart resize"),
  cryptsetup: withVerb("luksFormat erase luksErase reencrypt"),
  nvme: withVerb("format sanitize delete-ns"),
  badblocks: (options) => options.has("-w"),
  hdparm: (options) => options.has("--security-erase --security-erase-enhanced"),
  mdadm: (options) => options.has("--zero-superblock --create -C"),
  dd: ({ operands }) => operands.some((word) => word.text.startsWith("of=") && isNamedForDevice(word)),
  ddrescue: (options) => isBlockDevice(options.operands[1]?.text ?? ""),
});

function changesDevice({ program, args, cwd }: Command, place: Place): boolean {
  const changes =
    findDeviceTool(toolOf(program)) ??
    (/^(?:mkfs\.|newfs_)/.test(program) ? findDeviceTool("mkfs") : undefined);
  if (!changes) return false;
  const options = readOptions(args, { values: "-L -U" });
  const isOnDevice = args.some(
    (word) => isBlockDevice(resolveWord(word, cwd, place)) || isNamedForDevice(word),
  );
  return isOnDevice && changes(options);
}

/** These name volumes, not device files. */
const findVolumeVerbs = defineTable<Verbs>({
  "lvremove, vgremove": { harmful: /./, dryRun: "-t --test" },
  lvm: { harmful: /^[lvp][vg]remove /, dryRun: "-t --test" },
  "zpool, zfs": { harmful: /^(?:destroy|labelclear) /, dryRun: "-n" },
  diskutil: {
    harmful:
      /^(?:quiet )?(?:apfs |ap )?(?:erase\w*|secureErase|zeroDisk|randomDisk|reformat|partitionDisk|delete(?:Volume|Container)) /i,
  },
});
