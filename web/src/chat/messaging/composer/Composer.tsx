import "./composer.css";
import { ArrowUp, CircleAlert, Reply, Upload, X } from "lucide-react";
import { type KeyboardEvent, type Ref, useCallback, useEffect, useImperativeHandle, useRef } from "react";
import { Recorder } from "../../../agent/voice/Recorder";
import { Unreachable } from "../../../core/api/client";
import { useText } from "../../../core/i18n/language";
import { IconButton } from "../../../core/ui/Button";
import { isComposing, touchOnly } from "../../../core/ui/browser";
import { Notice, Problem } from "../../../core/ui/Feedback";
import { useStore } from "../../../core/ui/store";
import { DropZone, Picker, pasteInto } from "../../attachments/Choosing";
import { TrayView } from "../../attachments/TrayView";
import { useAuthorName } from "../authors";
import { excerpt } from "../excerpt";
import type { Audience } from "../mentions/candidates";
import { MentionPicker, usePicker } from "../mentions/MentionPicker";
import { Reach, Remark, useTargets } from "../mentions/Reach";
import { split } from "../mentions/spans";
import { withTyped } from "../mentions/typed";
import { text } from "../text";
import { CommandAnswer, useCommands } from "./commands";
import { isTooLong, type Sender, type Unsent } from "./sender";

/** More text than this overflows the field's greatest height anyway. */
const MIRRORED_LENGTH = 4000;

export interface ComposerHandle {
  /** Adds words to the draft, for the Human to change or send. */
  add(words: string): void;
}

interface ComposerProps {
  ref?: Ref<ComposerHandle>;
  sender: Sender;
  name: string;
  group?: Audience;
  /** In a DM, the Bot whose slash commands it takes. */
  slug?: string;
  onSend(): void;
}

export function Composer({ ref, sender, name, group, slug, onSend }: ComposerProps) {
  const t = useText(text);
  const { body, mentions = [], reply } = useStore(sender.unsent);
  const error = useStore(sender.error);
  const hasFailed = useStore(sender.echoes).some(({ failed }) => failed);
  const uploads = useStore(sender.tray.uploads);
  const hasFiles = useStore(sender.tray.ready).length + uploads.length > 0;
  const awaitsUploads = useStore(sender.awaitsUploads);
  const targets = useTargets(group);
  const named = withTyped(body, mentions, targets);
  const field = useRef<HTMLTextAreaElement>(null);
  const marks = useRef<HTMLDivElement>(null);
  const picker = usePicker(sender, field, group, slug);
  const commands = useCommands(sender, slug);
  const returned = useStore(sender.returned);
  const tooLong = isTooLong(body);
  const ready = (body.trim() !== "" || hasFiles) && !tooLong && !uploads.some(({ failure }) => failure);
  const focus = useCallback(() => field.current?.focus(), []);

  useEffect(() => {
    // On a phone, focus raises a keyboard over the conversation that the person came to read.
    if (reply || !touchOnly.get()) field.current?.focus();
  }, [reply]);

  useImperativeHandle(ref, () => ({
    add(words) {
      const draft = body.trim() ? `${body.trimEnd()}\n${words}` : words;
      sender.type(draft, draft.length);
      focus();
    },
  }));

  function deliver() {
    sender.whenUploaded(() => sender.send(group?.active ?? 0, targets));
    onSend();
  }

  function send() {
    if (!ready) return;
    commands.submit(deliver);
    focus();
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (isComposing(event.nativeEvent) || picker.takes(event)) return;
    const { selectionStart, selectionEnd } = event.currentTarget;
    const last = selectionStart === selectionEnd && mentions.find(({ end }) => end === selectionEnd);
    // Half a mention would still look like a name, and reach nobody.
    if (event.key === "Backspace" && last) event.currentTarget.setSelectionRange(last.start, last.end);
    if (event.key === "Escape" && reply) sender.replyTo();
    // A phone's keyboard has no Shift+Enter, so there Enter breaks the line.
    if (event.key === "Enter" && !event.shiftKey && !touchOnly.get()) {
      event.preventDefault();
      send();
    }
  }

  return (
    <>
      {hasFailed && <Problem error={error ?? new Unreachable()} lead={t.notSent} retry={() => sender.retry()} />}
      <Problem error={returned} lead={t.notSent} />
      <CommandAnswer run={commands.run} />
      {tooLong && (
        <Notice tone="danger" icon={CircleAlert}>
          {t.tooLong}
        </Notice>
      )}
      <div className="composer">
        <MentionPicker picker={picker} />
        {group && <Reach group={group} mentions={named.mentions} ambiguous={named.ambiguous} />}
        {awaitsUploads && <Remark icon={Upload}>{t.sendsAfterUpload}</Remark>}
        {reply && <ReplyBar reply={reply} onCancel={() => sender.replyTo()} />}
        <TrayView tray={sender.tray} />
        <div className="composer-row">
          <Picker tray={sender.tray} onPicked={focus} />
          <div className="composer-field" data-mirror={body.slice(0, MIRRORED_LENGTH)}>
            <div ref={marks} className="composer-marks" dir="auto" aria-hidden>
              {named.mentions.length > 0 &&
                split(`${body} `, named.mentions).map(({ text, mention }, index) =>
                  mention ? <mark key={index}>{text}</mark> : text,
                )}
            </div>
            <textarea
              {...picker.fieldProps}
              ref={field}
              dir="auto"
              aria-label={t.messageTo(name)}
              placeholder={t.messageTo(name)}
              value={body}
              onChange={({ target }) => {
                sender.type(target.value, target.selectionEnd);
                picker.follow();
              }}
              onScroll={({ currentTarget }) => marks.current?.scrollTo(0, currentTarget.scrollTop)}
              onKeyDown={onKeyDown}
              onPaste={(event) => pasteInto(sender.tray, event)}
            />
          </div>
          <Recorder tray={sender.tray} onSend={body === "" && !hasFiles ? deliver : undefined} />
          <IconButton icon={ArrowUp} label={t.send} disabled={!ready} onClick={send} />
        </div>
      </div>
      <DropZone tray={sender.tray} onDropped={focus} />
    </>
  );
}

function ReplyBar({ reply, onCancel }: { reply: NonNullable<Unsent["reply"]>; onCancel(): void }) {
  const t = useText(text);
  return (
    <div className="composer-reply inline hint">
      <Reply />
      <span className="grow truncate">
        <strong>{t.replyingTo(useAuthorName(reply.author))}</strong> {excerpt(reply)}
      </span>
      <IconButton icon={X} label={t.cancelReply} onClick={onCancel} />
    </div>
  );
}
