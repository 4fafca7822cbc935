import { MessageCircleQuestionMark } from "lucide-react";
import { type FormEvent, useId, useState } from "react";
import type { CardProps } from "../../app/layout/features";
import type { Schemas } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { submitOnEnter } from "../../core/ui/browser";
import { CardFrame } from "./CardFrame";
import { text } from "./text";
import { useDecision } from "./useDecision";

interface Given {
  selected: string[];
  custom: string;
}

const BLANK: Given = { selected: [], custom: "" };
const LONGEST_ANSWER = 20_000;

/** Half-made answers, by message. The timeline unmounts a card that scrolls out of view. */
const drafts = new Map<string, Record<string, Given>>();

export function QuestionCard({ card, message, channelId }: CardProps<"question">) {
  const t = useText(text);
  const decision = useDecision("userQuestionAnswer", channelId, message.id);
  const [given, setGiven] = useState(drafts.get(message.id) ?? {});
  const answers = card.questions.map(({ id }) => ({ id, ...(given[id] ?? BLANK) }));
  const complete = answers.every(({ selected, custom }) => selected.length > 0 || custom.trim());

  function change(id: string, answer: Given) {
    const next = { ...given, [id]: answer };
    drafts.set(message.id, next);
    setGiven(next);
  }

  function submit(event: FormEvent) {
    event.preventDefault();
    if (complete && !decision.sending) decision.answer({ answer: { answers } });
  }

  return (
    <CardFrame
      icon={MessageCircleQuestionMark}
      title={t.question}
      author={message.author}
      sessionId={card.sessionId}
      decision={decision}
    >
      {decision.open ? (
        <form className="form" onSubmit={submit}>
          {card.questions.map((question) => (
            <QuestionField
              key={question.id}
              question={question}
              given={given[question.id] ?? BLANK}
              onChange={(answer) => change(question.id, answer)}
            />
          ))}
          <div className="decision-actions">
            <Button small type="submit" variant="primary" disabled={!complete} busy={decision.sending !== undefined}>
              {t.answer}
            </Button>
          </div>
        </form>
      ) : (
        card.questions.map(({ id, question }, index) => (
          <div key={id} className="plain-text">
            <p dir="auto">{question}</p>
            {decision.outcome?.answers && (
              <p className="decision-answer" dir="auto">
                {decision.outcome.answers[index]}
              </p>
            )}
          </div>
        ))
      )}
    </CardFrame>
  );
}

function QuestionField({
  question,
  given,
  onChange,
}: {
  question: Schemas["Question"];
  given: Given;
  onChange(given: Given): void;
}) {
  const t = useText(text);
  const name = useId();
  const { options, multiSelect } = question;

  function pick(option: string) {
    const kept = multiSelect ? given.selected.filter((each) => each !== option) : [];
    onChange({ ...given, selected: given.selected.includes(option) ? kept : [...kept, option] });
  }

  return (
    <fieldset className="question">
      <legend className="plain-text" dir="auto">
        {question.question}
      </legend>
      {options.map((option) => (
        <label key={option} dir="auto">
          {/* A click, unlike a change, also comes for the chosen radio button, and so can clear it. */}
          <input
            type={multiSelect ? "checkbox" : "radio"}
            name={name}
            checked={given.selected.includes(option)}
            readOnly
            onClick={() => pick(option)}
          />
          {option}
        </label>
      ))}
      <textarea
        className="input"
        rows={1}
        dir="auto"
        aria-label={t.ownAnswer}
        placeholder={options.length > 0 ? t.orOwnAnswer : t.ownAnswer}
        maxLength={LONGEST_ANSWER}
        value={given.custom}
        onChange={(event) => onChange({ ...given, custom: event.target.value })}
        onKeyDown={submitOnEnter}
      />
    </fieldset>
  );
}
