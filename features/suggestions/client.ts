export { SuggestionsView } from "./suggestions-view";
