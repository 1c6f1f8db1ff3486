export function Logo() {
  return (
    <span className="inline-flex items-center gap-2 text-[15px] font-semibold tracking-tight">
      <svg aria-hidden viewBox="0 0 24 24" className="size-6">
        <rect width="24" height="24" rx="6" fill="#0f8a7e" />
        <path
          d="M14.5 5v9.25a3.75 3.75 0 0 1-7.5 0V11.5l2.25 2"
          fill="none"
          stroke="#fff"
          strokeWidth="2"
          strokeLinecap="round"
          strokeLinejoin="round"
        />
      </svg>
      Hookline
    </span>
  );
}
