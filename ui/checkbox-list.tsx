interface CheckboxListProps<Value> {
  legend: string;
  options: [value: Value, label: string][];
  values: Value[];
  onChange(this: void, values: Value[]): void;
}

export function CheckboxList<Value extends string | number>({
  legend,
  options,
  values,
  onChange,
}: CheckboxListProps<Value>) {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium">{legend}</legend>
      <div className="flex max-h-24 flex-wrap gap-x-4 overflow-y-auto">
        {options.map(([value, label]) => (
          <label key={value} className="flex h-6 items-center gap-1.5">
            <input
              type="checkbox"
              className="accent-accent"
              checked={values.includes(value)}
              onChange={({ target }) =>
                onChange(target.checked ? [...values, value] : values.filter((each) => each !== value))
              }
            />
            {label}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
