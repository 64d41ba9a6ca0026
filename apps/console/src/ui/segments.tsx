import { useId } from 'react';

interface Props<Option> {
  label: string;
  options: readonly Option[];
  value: Option;
  onChange: (option: Option) => void;
}

/** One of a few options. They are radio buttons underneath, so the arrow keys work. */
export function Segments<Option extends string>({
  label,
  options,
  value,
  onChange,
}: Props<Option>) {
  const name = useId();
  return (
    <div className="segments" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option}>
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option)}
          />
          {option}
        </label>
      ))}
    </div>
  );
}
