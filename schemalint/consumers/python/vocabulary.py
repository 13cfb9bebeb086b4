"""The names, in libraries and in Python itself, whose effect on an output is known."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Attributes and keys of a response: those that lead towards the output, give it parsed, or have nothing to do with it.
TOWARDS_OUTPUT = _names(
    "choices message content text delta candidates parts output output_text tool_calls function arguments args"
    " input function_call raw _raw_response data response result value"
)
PARSED_OUTPUT = _names("parsed output_parsed parsed_output parsed_arguments final_output structured_response")
METADATA = _names(
    "usage usage_metadata response_metadata id model created finish_reason stop_reason refusal status status_code"
    " type role name headers cost parsing_error system_fingerprint incomplete_details last_agent prompt_feedback"
)
# Words in the name of a variable that takes the second half of `output, cost = ...`.
BESIDE_OUTPUT = _names("cost costs usage tokens latency elapsed duration")

# Methods of an agent or chain.
RUNNING = _names(
    "invoke ainvoke stream astream run arun run_sync run_stream run_stream_sync run_streamed iter parse aparse chat"
    " achat complete acomplete acall predict"
)
BATCHING = _names("batch abatch")
CONFIGURING = _names("with_config with_retry with_fallbacks bind clone")
NOT_RUNNING = _names("tool tool_plain system_prompt instructions override get_format_instructions name model")

# Methods that give the same value back, or in another form with the same keys.
SAME_VALUE_METHODS = _names(
    "result copy model_copy strip lstrip rstrip removeprefix removesuffix replace split group lower upper casefold"
    " decode get_final_completion get_final_response get_final_message"
)
PARSING_METHODS = _names("final_output_as get_output stream_output")
DUMPING_METHODS = _names("model_dump dict _asdict")
BLIND_METHODS = _names(
    "done cancel cancelled close aclose clear keys append extend insert add update reverse startswith endswith find"
    " rfind raise_for_status"
)

PARSING = _names(
    "loads model_validate model_validate_json parse_obj parse_raw validate_json validate_python literal_eval"
)
BLIND_FUNCTIONS = _names("isinstance len type bool hasattr id callable isawaitable iscoroutine")
SAME_VALUE_FUNCTIONS = _names(
    "list tuple set sorted reversed iter aiter filter cast copy deepcopy tqdm islice create_task ensure_future"
    " wait_for shield as_completed run run_until_complete sub search"
)
ELEMENT_FUNCTIONS = _names("next anext max min choice")
# Decorators that neither keep nor show what passes through a function.
PLAIN_DECORATORS = _names(
    "staticmethod classmethod property cached_property override abstractmethod overload final wraps retry lru_cache"
    " cache on_exception"
)
RECORD_BASES = _names("BaseModel NamedTuple TypedDict Generic")
