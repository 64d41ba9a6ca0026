const SET_UP = "The app's owner has to fix this in Dify.";

const ADVICE = new Map(
  Object.entries({
    unauthorized:
      'Check the key: it is under API Access in the app, and must belong to this Dify server.',
    not_chat_app:
      'The key belongs to a workflow or completion app. Use a chatbot, chatflow or agent.',
    conversation_completed: 'Leave out conversation_id to start a new conversation.',
    not_found:
      'Check the URL, or leave out conversation_id: a conversation belongs to the caller who began it.',
    too_many_requests: 'Try again in a few seconds.',
    rate_limit_error: "The plan's quota is spent, so trying again will not help.",
    app_unavailable: SET_UP,
    agent_not_published: SET_UP,
    provider_not_initialize: SET_UP,
    provider_quota_exceeded: SET_UP,
    model_currently_not_support: SET_UP,
  }),
);

/** Dify's own error, from a response or from inside a stream, with what to do about it. */
export function explainRefusal({
  code = 'error',
  message = 'no reason given',
}: {
  code?: string;
  message?: string;
}) {
  const said = message.slice(0, 500).replace(/\.$/, '');
  return `Dify reported ${code.slice(0, 60)}: ${said}. ${ADVICE.get(code) ?? ''}`.trim();
}
