import { type ComponentProps, type ReactNode, useId } from "react";

interface Labelled {
  label: string;
  hint?: ReactNode;
}

interface FieldProps extends Labelled {
  /** Renders the control, given the attributes that tie it to its label and hint. */
  children(control: { id: string; "aria-describedby"?: string }): ReactNode;
}

/** A label and a hint around any control. The three below are the usual cases. */
export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="hint">
          {hint}
        </p>
      )}
    </div>
  );
}

type Tag = "input" | "textarea" | "select";

interface ControlProps extends Labelled {
  /** For an address, a key or code, which the browser must not correct or capitalise. */
  verbatim?: boolean;
  onChange(value: string): void;
}

const VERBATIM = { spellCheck: false, autoCapitalize: "off", autoCorrect: "off" };

function fieldOf<T extends Tag>(tag: T) {
  const Control = tag as "input";
  return ({ label, hint, verbatim, onChange, ...own }: ControlProps & Omit<ComponentProps<T>, "onChange">) => (
    <Field label={label} hint={hint}>
      {(control) => (
        <Control
          className="input"
          autoComplete="off"
          {...control}
          {...(verbatim && VERBATIM)}
          {...(own as ComponentProps<"input">)}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

export const TextField = fieldOf("input");
export const TextAreaField = fieldOf("textarea");
export const SelectField = fieldOf("select");
