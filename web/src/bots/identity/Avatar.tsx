import "./bots.css";
import type { CSSProperties } from "react";
import type { Bot } from "../../core/api/types";
import { type Presence, usePresence } from "../../views/activity/activity";

const HEADS = [
  "M13 1h14a12 12 0 0 1 12 12v14a12 12 0 0 1-12 12H13A12 12 0 0 1 1 27V13A12 12 0 0 1 13 1z",
  "M20 1a19 19 0 1 1 0 38 19 19 0 0 1 0-38z",
  "M20 1a19 19 0 0 1 19 19v11a8 8 0 0 1-8 8H9a8 8 0 0 1-8-8V20A19 19 0 0 1 20 1z",
  "M9 1h22a8 8 0 0 1 8 8v12a18 18 0 0 1-18 18h-2A18 18 0 0 1 1 21V9a8 8 0 0 1 8-8z",
  "M17 1h16a6 6 0 0 1 6 6v16a16 16 0 0 1-16 16H7a6 6 0 0 1-6-6V17A16 16 0 0 1 17 1z",
];
const MOUTHS = ["M16 27q4 3.5 8 0", "M17.5 28h5", "M14.5 26.5q5.5 5 11 0", "M18 28.5q4 1 6-2"];

/** FNV-1a: similar slugs get unlike faces. */
function hash(seed: string): number {
  let value = 0x811c9dc5;
  for (let index = 0; index < seed.length; index++) value = Math.imul(value ^ seed.charCodeAt(index), 0x01000193);
  return value >>> 0;
}

/** A face generated from a slug. Its eyes and badge show `presence`; text beside it says the same. */
export function Avatar({ slug, size = 36, presence = "idle" }: { slug: string; size?: number; presence?: Presence }) {
  const seed = hash(slug);
  const spread = 5.5 + ((seed >>> 20) % 3);
  const height = presence === "paused" ? 2 : 6 + ((seed >>> 24) % 3) * 1.5;
  return (
    <span
      className="avatar"
      data-presence={presence}
      style={{ "--hue": seed % 360, width: size, height: size } as CSSProperties}
    >
      <svg viewBox="0 0 40 40" aria-hidden="true">
        <path className="avatar-head" d={HEADS[(seed >>> 10) % HEADS.length]} />
        <g className="avatar-eyes">
          {[-spread, spread].map((offset) => (
            <rect key={offset} x={17.75 + offset} y={18 - height / 2} width={4.5} height={height} rx={2.25} />
          ))}
        </g>
        <path className="avatar-mouth" d={MOUTHS[(seed >>> 15) % MOUTHS.length]} />
      </svg>
    </span>
  );
}

export function LiveAvatar({ bot, size }: { bot: Bot; size?: number }) {
  return <Avatar slug={bot.slug} size={size} presence={usePresence(bot)} />;
}
