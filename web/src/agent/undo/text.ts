import { defineText } from "../../core/i18n/language";

const files = (count: number) => (count === 1 ? "1 file" : `${count} files`);

export const text = defineText(
  {
    changed: (name: string, count: number) => `${name} changed ${files(count)}`,
    undo: "Undo",
    redo: "Redo",
    undoFile: "Undo this file",
    redoFile: "Redo this file",
    undone: "Undone",
    notKept: (count: number) => `${count} not kept: too large, or purged`,
    uncertain: "This may include edits that you or another Session made at the same time.",
    more: (count: number) => `And ${count} more.`,
    status: { added: "added", modified: "modified", deleted: "deleted" },
    left: {
      "changed-since": "Left alone, because it was changed since:",
      "not-kept": "Left alone, because no copy was kept:",
      "only-copy": "Left alone, because it holds what could not be put back:",
      failed: "Could not be written:",
    },
    problems: { binary: "It is not text.", "too-large": "It is too large to show.", "not-kept": "No copy was kept." },
  },
  {
    changed: (name, count) => `${name} 更改了 ${count} 个文件`,
    undo: "撤销",
    redo: "重做",
    undoFile: "撤销此文件",
    redoFile: "重做此文件",
    undone: "已撤销",
    notKept: (count) => `${count} 个未保留：过大或已清除`,
    uncertain: "其中可能包含你或其他会话同时做的修改。",
    more: (count) => `另有 ${count} 个。`,
    status: { added: "新增", modified: "修改", deleted: "删除" },
    left: {
      "changed-since": "之后又被修改，未改动：",
      "not-kept": "没有保留副本，未改动：",
      "only-copy": "其中是无法还原的内容，未改动：",
      failed: "无法写入：",
    },
    problems: { binary: "这不是文本文件。", "too-large": "文件过大，无法显示。", "not-kept": "没有保留副本。" },
  },
);
