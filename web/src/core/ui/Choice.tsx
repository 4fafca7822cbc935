import * as RadioGroup from "@radix-ui/react-radio-group";
import type { LucideIcon } from "lucide-react";

interface ChoiceProps<T> {
  label: string;
  value: T | undefined;
  options: { value: T; label: string; detail?: string; icon?: LucideIcon }[];
  disabled?: boolean;
  onChange(value: T): void;
}

/** A few exclusive options, side by side as cards. */
export function Choice<T extends string>({ label, value, options, disabled, onChange }: ChoiceProps<T>) {
  return (
    <RadioGroup.Root
      className="choice"
      aria-label={label}
      value={value ?? ""}
      disabled={disabled}
      onValueChange={onChange}
    >
      {options.map(({ icon: Icon, ...option }) => (
        <RadioGroup.Item key={option.value} value={option.value}>
          {Icon && <Icon />}
          <strong>{option.label}</strong>
          {option.detail && <span>{option.detail}</span>}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}

/** The same in little room, for choosing a view. */
export function Segments<T extends string>({ label, value, options, onChange }: ChoiceProps<T>) {
  return (
    <RadioGroup.Root className="segments" aria-label={label} value={value ?? ""} onValueChange={onChange}>
      {options.map((option) => (
        <RadioGroup.Item key={option.value} value={option.value}>
          {option.label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
