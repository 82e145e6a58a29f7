# What well-known APIs reply to a plain request. The model providers' and Resend's fields were checked against the types
# in their own Python packages. No other entry was tried on its service.
# `at` is a pattern for the method, a space, the host and the path, in which {} is a computed part.

# A reply with just these fields at its top. Any reply may also have `error`.
objects:
  - at: POST .*/chat/completions$
    fields:
      [id, object, created, model, choices, usage, system_fingerprint, service_tier, provider, citations, search_results,
       images, videos, related_questions, prompt_filter_results, x_groq, timings, request_id, base_resp, metadata,
       moderation, mcp_list_tools, usage_breakdown, prompt, warnings, status, type, alignment, openrouter_metadata,
       safeguard_results]
  - at: POST api\.openai\.com/v1/embeddings$
    fields: [object, data, model, usage]
  - at: POST api\.openai\.com/v1/images/(?:generations|edits)$
    fields: [created, data, usage, background, output_format, quality, size, model, safety_identifier, svg_usage]
  - at: POST api\.anthropic\.com/v1/messages$
    fields:
      [id, type, role, model, content, stop_reason, stop_sequence, stop_details, usage, container, context_management,
       diagnostics, incomplete_content, input_transformations]
  - at: POST .*\.googleapis\.com/.*:generateContent$
    fields: [candidates, promptFeedback, usageMetadata, modelVersion, responseId, createTime, modelStatus]
  - at: POST api\.tavily\.com/search$
    fields: [query, answer, follow_up_questions, images, results, response_time, request_id, auto_parameters, usage]
  - at: \w+ api\.telegram\.org/bot[^/]*/\w+$
    fields: [ok, result, description, error_code, parameters]
  - at: POST slack\.com/api/chat\.postMessage$
    fields: [ok, channel, ts, message, warning, response_metadata]
  - at: POST api\.resend\.com/emails$
    fields: [id]
  - at: POST graph\.facebook\.com/.*/messages$
    fields: [messaging_product, contacts, messages, success, recipient_id, message_id, attachment_id]
  - at: POST (?:hooks\.slack\.com/services/|api\.sendgrid\.com/v3/mail/send$)
    fields: [data]
  - at: (?:POST|PATCH|DELETE) .*/rest/v1/\w+$  # PostgREST sends no row back unless a header asks for it
    fields: []
    unless: prefer|CustomAuth|HeaderAuth|"jsonHeaders":"=\{\{

# A reply that is a bare list, of which n8n makes one item for each member. With `many`, it is known to hold several.
lists:
  - at: GET .*/rest/v1/(?!rpc/)
    unless: select=count|pgrst\.object
  - at: GET api\.github\.com/(?:(?:user|users/[^/]+|orgs/[^/]+)/repos|repos/.+/(?:issues|pulls|commits))$
    many: true
  - at: GET .*/api/v4/projects/.+/(?:issues|merge_requests|discussions|notes|commits|pipelines)$  # GitLab
    many: true
  - at: GET api\.trello\.com/1/(?:boards|lists|members)/[^/]+/(?:cards|lists|members|actions|boards)$
    many: true
  - at: GET .*sentry\.io/api/0/.*/issues$
    many: true
  - at: GET .*/wp-json/(?:wp/v2|wc/v3)/(?:posts|pages|orders|products|customers)$
  - at: GET discord\.com/api/.*channels/[^/]+/messages$
    many: true
  - at: \w+ api\.apify\.com/v2/(?:datasets/[^/]+/items|.*/run-sync-get-dataset-items)$

# With one of these in its settings, a request hands on something other than the reply as it came.
reshaped_by: '"fullResponse":true|"responseFormat":"(?:text|file)"|stream\W{1,12}true|"neverError":true'
# And with this, a list is cut down to one.
only_one: (?:limit|per_page)\W{1,12}(?:value\W{1,4})?1\b
