# The kinds of mistake that show in one step's own settings. To add one: name it in `Mistake` (kit/model/step.py), word it
# here, and have a reader report it with `flaw`.
#
#   rule     the rule that reports it
#   says     what is wrong and what comes of it. {step} and {setting} are filled in
#   repair   in no platform's terms; advice/ may word it for one
#   fails    the step always fails when it gets there: an error, and a rehearsal fails there too
#   refused  the platform will not run the step: an error, though a template can still be rehearsed
#   silent   the run ends as a success, so it stays a warning in a run that is started by hand, if the value is used
#   doubtful it is often meant, or changes nothing: a note that rules out a plain go

syntax:
  rule: broken-setting
  says: "{step} has an expression in {setting} that does not parse, so it fails every time."
  repair: "Correct the expression in {step}. The editor's preview shows where it breaks."
  fails: true
closed_early:
  rule: broken-setting
  says: >-
    {step} has two closing braces inside an expression in {setting}. They end it early, so the step fails every time.
  repair: "Put a space between the closing braces inside the expression in {step}."
  fails: true
json:
  rule: broken-setting
  says: "{step} has text in {setting} that is not valid JSON, whatever is filled in, so the step fails."
  repair: "Correct the JSON in {step}: look for a comment, a spare or missing comma, or a line break between quotes."
code_syntax:
  rule: broken-setting
  says: "{step} has a syntax error in {setting}, so it fails when it gets there."
  repair: "Correct the code in {step}. The editor marks where it breaks."
refused_name:
  rule: broken-setting
  says: "{step} reads a field in {setting} whose name the platform forbids, so it fails every time."
  repair: "Give the field another name in a code step before {step}, and read that."
  fails: true
item_called:
  rule: broken-setting
  says: >-
    {step} calls the current item as a function, which always throws. Where that is caught, the fields that it should
    have read stay blank.
  repair: "In {step}, read the item without calling it, or ask for the item that matches an index."
  fails: true
undefined:
  rule: broken-setting
  says: >-
    {step} uses {setting}, which neither its code nor the platform defines. It throws whenever it gets there, and a
    catch only hides that.
  repair: "Define the name in {step}, or use what the platform offers in its place."
blank:
  rule: broken-setting
  says: "{step} has nothing chosen or entered in {setting}, which it requires, so it cannot run."
  repair: "Fill in the setting in {step}. Until then, the platform may refuse to start the workflow."
  refused: true
no_url:
  rule: broken-setting
  says: "{step} has no web address in {setting}, so it fails every time."
  repair: "Enter an address that starts with https:// in {step}."
  fails: true
wrong_type:
  rule: broken-setting
  says: >-
    {step} has {setting} that is strict about types, and whose value is always of another type. The step fails when it
    gets there.
  repair: "Choose the comparison for the value's type in {step}, and remove any text around the expression."
  fails: true
text_as_number:
  rule: broken-setting
  says: "{step} insists on a number or a flag from the request's address or headers, which hold only text. The step fails."
  repair: "Have {step} convert types where required, or turn the value into a number first."
  fails: true
credential_read:
  rule: broken-setting
  says: "{step} reads a stored credential or an external secret in {setting}. Expressions are not given those, so the value stays blank."
  repair: "Choose the credential under the authentication setting of {step}, and remove the expression."
blank_key:
  rule: broken-setting
  says: "{step} has no credential, and its header for the key is blank, so its requests are refused."
  repair: "Give {step} a credential that holds the key, and remove the header."
no_address:
  rule: broken-setting
  says: "{step} has no mail address in {setting}, so it cannot send."
  repair: "Enter a mail address in {step}."
no_chat:
  rule: broken-setting
  says: "{step} has a plain word in {setting}, which is neither a chat's id nor a channel's @name, so it cannot send."
  repair: "Give {step} the chat's id, with an expression if it comes from the run."
photo_size:
  rule: broken-setting
  says: "{step} takes a photo's fourth size in {setting}. A small photo has fewer sizes, and then the step fails."
  repair: "Have {step} take the last size in the list, which is the largest."
bare_markdown:
  rule: broken-setting
  says: >-
    {step} is set to MarkdownV2, and the fixed text in {setting} has a full stop or an exclamation mark with no backslash
    before it. Telegram refuses such a message.
  repair: "Put a backslash before each reserved character in {step}, or switch it to HTML."
never:
  rule: broken-setting
  says: "{step} never fires, though it can be switched on: {setting} is not valid."
  repair: "Give {step} an interval of 1 or more, or a cron expression of five fields, for a date that exists, with no backward range."
  fails: true
no_times:
  rule: broken-setting
  says: "{step} has no times, so it never fires, though it can be switched on."
  repair: "Add the times at which {step} should fire."
  fails: true
fires_once:
  rule: broken-setting
  says: >-
    {step} has 24 hours or more between its runs. The platform compares only the hour of the day, so it fires once and
    never again, or refuses to be switched on.
  repair: "Count the interval of {step} in days."
test_address:
  rule: broken-setting
  says: "{step} uses a test address in {setting}, which answers only while someone is listening in the editor."
  repair: "Give {step} the production address of that trigger."
passing_address:
  rule: broken-setting
  says: >-
    {step} calls a temporary tunnel or a request bin in {setting}. Such an address lapses, and whoever holds it then gets
    what is sent.
  repair: "Give {step} a lasting address of your own."
no_environment:
  rule: broken-setting
  says: "{step} reads process.env in {setting}, which the platform does not give to code. That throws, or the value is blank."
  repair: "In {step}, read the value from the platform's own variables, or keep it in a credential."
no_such_step:
  rule: broken-setting
  says: "{step} is of a type that {setting} does not have. Unless yours is newer, the workflow cannot be published or run."
  repair: "Replace {step} with a step from the editor's list."
each_second:
  rule: broken-setting
  says: "{step} fires every second of each minute that it names: the first of six fields in {setting} is the seconds."
  repair: "Set the first field of the cron expression in {step} to 0."
  fails: true
each_minute:
  rule: broken-setting
  says: "{step} fires every minute of each hour that it names, so sixty times: the minutes in {setting} are a star."
  repair: "Give the cron expression in {step} a minute, such as 0."
long_interval:
  rule: broken-setting
  says: "{step} has more {setting} between its runs than this version takes, so it cannot be switched on."
  repair: "Count the interval of {step} in a larger unit, or give it a cron expression."
  fails: true
list_as_data:
  rule: broken-setting
  says: "{step} gives a list as an item's data in {setting}. Only an object is allowed there, so the step fails."
  repair: "In {step}, put the list in a field of an object, or make an item of each member."
  fails: true
refused_key:
  rule: broken-setting
  says: >-
    {step} asks the model for a value in {setting}, under a name that has more than plain letters, digits, “_” and “-”.
    The platform refuses that name, so the agent fails.
  repair: "In {step}, write the value's name in plain letters, and put the rest in its description."
  fails: true
unquoted_text:
  rule: broken-setting
  says: "{step} pastes a text into {setting} with no quotes around it. That does not parse, so the step fails."
  repair: "In {step}, turn the value into JSON where it is pasted, which quotes and escapes it."
merged_places:
  rule: broken-setting
  says: "{step} takes an item from each branch by its place, but the join before it has made them one. There is no second."
  repair: "In {step}, read both results from the one item, or have the join append its inputs."
parsed_twice:
  rule: broken-setting
  says: "{step} parses a model's answer that is already an object. That always throws, and a catch only hides it."
  repair: "In {step}, use the answer as it is, without parsing it."
no_such_input:
  rule: broken-setting
  says: "{step} reads {setting}, which is none of its inputs. The code throws there."
  repair: "Compare the names that the code of {step} reads with those of its inputs, letter by letter."
no_credential:
  rule: broken-setting
  says: "{step} needs a credential and has none, though other steps have theirs. It fails when it gets there."
  repair: "Choose a credential in {step}."
no_credentials:
  rule: broken-setting
  says: >-
    {step} needs a credential, and this workflow is switched on with none in any step. Unless they were taken out of
    the export, it fails when it gets there.
  repair: "Choose a credential in {step}, and in each other step that needs one."
no_parameters:
  rule: broken-setting
  says: "{step} has numbered parameters in {setting} and no values for them, so it fails every time."
  repair: "Give {step} the values of its query's parameters, under the option that the editor shows for them."
  fails: true
few_parameters:
  rule: broken-setting
  says: "{step} has more numbered parameters in {setting} than it is given values for, so it fails every time."
  repair: "Give {step} a value for each of its query's parameters."
  fails: true
fixed_temperature:
  rule: broken-setting
  says: "{step} sets a temperature for the model in {setting}, which takes only its default. Each call is refused."
  repair: "Remove the temperature from the options of {step}."
closed_output:
  rule: broken-setting
  says: "{step} is wired to {setting} from an output that is switched off, such as a fallback or an error output. No item goes that way."
  repair: "Switch that output on in {step}, or delete the connection."
plain_http:
  rule: broken-setting
  says: >-
    {step} sends a credential or a key to a public host over plain HTTP, in {setting}. Anyone on the way can read it and
    use it.
  repair: "Change the address in {step} to https://, and replace the key."
form_only:
  rule: broken-setting
  says: "{step} sends its body as JSON to a service that takes only form fields, so the request is refused."
  repair: "Set {step} to send its body as URL-encoded form fields."
no_version:
  rule: broken-setting
  says: "{step} does not send the header with the API's version, which its service requires, so the request is refused."
  repair: "Add the version header that the service documents to {step}, or use the service's own kind of credential."
no_such_method:
  rule: broken-setting
  says: "{step} uses a method that the API does not have at this address, so the request is refused."
  repair: "Give {step} the method and the address that the API documents for this change."
shut_down:
  rule: broken-setting
  says: "{step} calls an API, or a version of one, that its maker has shut down, so the request is refused."
  repair: "Move {step} to the API that its maker offers now, and check the fields that later steps read."
no_match_value:
  rule: broken-setting
  says: "{step} finds its row by a column to which it gives no value, so it fails or changes no row."
  repair: "Give the column to match on its value in {step}, or match on a column that has one."
no_operation:
  rule: broken-setting
  says: "{step} has a choice in {setting} that this version of the step does not offer, so it fails or does nothing."
  repair: "Open {step}, choose the setting again from its list, and fill in what that asks for."
  refused: true
no_output:
  rule: broken-setting
  says: "{step} sends items to an output that it does not have, in {setting}. It fails for each such item."
  repair: "Replace {step} with its current version, which can have any number of outputs."
no_comparison:
  rule: broken-setting
  says: >-
    {step} has {setting} with a comparison, or a way to join tests, that this version of the step does not have. That
    test is never met, or the step fails.
  repair: "Open {step}, and choose each comparison and how they are joined again from the lists."
all_for_each:
  rule: broken-setting
  says: >-
    {step} runs once for each item, and {setting} asks for the first, the last or all of its input. The platform refuses
    that, so it fails every time.
  repair: "Set {step} to run once for all items, or read only the current item."
  fails: true
list_for_each:
  rule: broken-setting
  says: >-
    {step} runs once for each item, and {setting} returns a list. Only one object is allowed there, so the step fails
    whenever it does, even with an empty list.
  repair: "Return one object from {step}, or null to drop the item. To return a list, run it once for all items."
old_python:
  rule: broken-setting
  says: >-
    {step} uses a name or a module in {setting} that only the platform's former Python (Pyodide) had. The native Python
    that replaces it fails there.
  repair: "In {step}, read the items from _items or _item, and import only what the Python runner allows."
wrong_model:
  rule: broken-setting
  says: >-
    {step} has the wrong kind of model in {setting}: one that embeds cannot write text, nor the other way round. Each
    call to it is refused.
  repair: "Choose a model in {step} that is made for its job."
long_months:
  rule: broken-setting
  says: "{step} fires on the 31st, so not at all in the five months that are shorter."
  repair: "Have {step} fire on the 1st, and work on the month before."
long_sleep:
  rule: broken-setting
  says: "{step} sleeps for five minutes or more. n8n stops a program after five minutes by default, so the step fails."
  repair: "Take the sleep out of {step}, and put a Wait step there."
no_files:
  rule: broken-setting
  says: "{step} names its input only as $binary. n8n 2 then gives the code no input, so $binary is undefined."
  repair: "In {step}, read the files from $input, as in $input.first().binary."
doubled_scheme:
  rule: broken-setting
  says: "{step} has “https://” twice at the start of {setting}, so it fails every time."
  repair: "Take the first “https://” out of the address in {step}."
  fails: true

unevaluated:
  rule: garbled-value
  says: "{step} has an expression in {setting}, which is fixed text, so the braces are used as they stand."
  repair: "Switch the setting in {step} from fixed text to an expression."
  silent: true
braces_in_code:
  rule: garbled-value
  says: "{step} has an expression between quotes in {setting}. Code is not filled in, so the braces are used as they stand."
  repair: "In {step}, read the item's field directly, with no braces or quotes around it."
  silent: true
doubled_backslash:
  rule: garbled-value
  says: >-
    {step} has a pattern in {setting} with two backslashes where one is meant. It looks for a backslash and a letter, so
    it matches the wrong text or none.
  repair: "In the patterns of {step}, write a single backslash before each letter that stands for a class."
uncalled:
  rule: garbled-value
  says: "{step} names a method in {setting} and does not call it. The step fails, or sends the method's source as text."
  repair: "Put “()” after the method's name in {step}."
value_called:
  rule: garbled-value
  says: "{step} calls the time or the item as a function in {setting}. That throws, and the whole expression is blank."
  repair: "In {step}, take out the “()” after $now, $today or $json."
  silent: true
other_case:
  rule: garbled-value
  says: "{step} has {setting} that puts the value in lower case, and compares it with a text that has capitals. They never match."
  repair: "Write the fixed text in {step} in lower case."
this_instant:
  rule: garbled-value
  says: "{step} has {setting} that asks for this very millisecond, so it is never met."
  repair: "Have {step} compare the days alone, or ask whether the time is before or after."
html_as_text:
  rule: garbled-value
  says: "{step} has HTML in {setting}, and sends its mail as plain text. The reader sees the raw markup."
  repair: "Set the type of the message in {step} to HTML."
typed_quotes:
  rule: garbled-value
  says: "{step} has {setting} whose fixed text was typed between quotes. They are compared too, so it never matches."
  repair: "Remove the quotes around the text in {step}."
text_order:
  rule: garbled-value
  says: "{step} has {setting} that orders a number as if it were text, so that 9 counts as more than 100."
  repair: "Choose the numeric comparison in {step}."
request_as_row:
  rule: garbled-value
  says: >-
    {step} maps its columns by itself, and is given the whole request. What was sent is inside its body, so its own
    columns stay blank, and the headers may be stored in a new one.
  repair: "In {step}, map each column by hand to its field of the body."
assigned_in_test:
  rule: garbled-value
  says: "{step} has a single “=” in a test in {setting}. That sets the value, so the test is the same for every item."
  repair: "Compare with “===” in {step}."
no_tool_inputs:
  rule: garbled-value
  says: "{step} gives no value to any input of the workflow that it calls, so nothing that the agent says gets there."
  repair: "In {step}, let the model fill in each input."
not_a_setting:
  rule: garbled-value
  says: "{step} reads a value in {setting} from its own settings, which have none of that name. It is blank."
  repair: "In {step}, read the value from the item."
  silent: true
bracketed_blank:
  rule: garbled-value
  says: "{step} still has a template's words between square brackets in {setting}. They go out as they stand."
  repair: "Fill in the words between square brackets in {step}."
spare_braces:
  rule: garbled-value
  says: "{step} has spare closing braces at the end of {setting}, which become part of the value."
  repair: "Remove the last two braces in {step}."
  silent: true
stray_equals:
  rule: garbled-value
  says: "{step} has an extra “=” in {setting}, which becomes part of the value."
  repair: "Remove the extra “=” in {step}."
  silent: true
padded:
  rule: garbled-value
  says: >-
    {step} has a space or a line break beside the value in {setting}. It is compared too, so the value never matches and
    is never empty.
  repair: "Remove the white space around the value in {step}."
split:
  rule: garbled-value
  says: >-
    {step} splits {setting} at every comma, and one value is free text. Text with a comma is cut short, and its rest
    takes the next parameter's place.
  repair: "Give {step} its parameters as one list, not as text with commas."
blanked:
  rule: garbled-value
  says: "{step} sets {setting} to an empty expression, which wipes what the column held."
  repair: "Remove the column from {step}, or give it the value that it should have."
  doubtful: true
any_filter:
  rule: garbled-value
  says: "{step} acts on every row that meets any one of its conditions, as it does unless told otherwise."
  repair: "Set {step} to match all of its conditions."
no_change:
  rule: garbled-value
  says: "{step} is an update with no field to change, so it succeeds and changes nothing."
  repair: "Add the fields that {step} should change."
no_columns:
  rule: garbled-value
  says: "{step} maps its columns by hand and gives none of them a value, so it writes no data."
  repair: "Give the columns in {step} their values, or map them automatically."
set_twice:
  rule: garbled-value
  says: "{step} gives {setting} several values. Only the last is kept, even if it is blank."
  repair: "In {step}, give each value a name of its own, or delete the spare one."
  silent: true
value_for_name:
  rule: garbled-value
  says: "{step} has a field's content in {setting}, which takes the field's name. No field of that name is found."
  repair: "In {step}, type the name of the field as fixed text."
json_name:
  rule: garbled-value
  says: "{step} has JSON in the name of a field, so the fields that it describes are never set."
  repair: "Move the JSON in {step} to where JSON is taken, or enter each field by itself."
file_name:
  rule: garbled-value
  says: "{step} has the name of a file's property as its {setting}, so it writes that word and not the file."
  repair: "Set {step} to take its content from the file that it is given."
get_body:
  rule: garbled-value
  says: "{step} sends its body with a GET, to an address that takes it by POST."
  repair: "Set the method of {step} to POST, or to whichever its service documents."
nothing_named:
  rule: garbled-value
  says: "{step} names no field in {setting}, so it hands on none of what it is given."
  repair: "Name the fields in {step}, or have it take all of each item."
sample_output:
  rule: garbled-value
  says: "{step} has nothing in {setting}, so it hands on the platform's sample fields in place of what it is given."
  repair: "Write the JSON that {step} is to hand on, or take the step out."
no_filter_value:
  rule: garbled-value
  says: "{step} has a condition in {setting} with no value to compare with, so it does not search for the item in hand."
  repair: "Give each condition of {step} its value."
unknown_setting:
  rule: garbled-value
  says: >-
    {step} has a value under {setting}, which this version of the step does not read. It runs as if that were not there.
  repair: "Open {step}, and enter the value again in a setting that the editor shows."
  doubtful: true
lost_setting:
  rule: garbled-value
  says: >-
    {step} has its values under {setting}, which this version of the step does not read, and nowhere else. It runs
    without them.
  repair: "Open {step}, and enter the values again in the settings that the editor shows."
fixed_parameter:
  rule: broken-setting
  says: >-
    {step} has fixed text between the expressions in {setting}. Only the expressions become parameters, so the statement
    gets too few and fails.
  repair: "In {step}, give all the parameters as one list in a single expression."
  fails: true
blank_parameter:
  rule: broken-setting
  says: >-
    {step} falls back on an empty text for one of {setting}. An empty value is left out, so whenever that happens the
    statement gets too few and fails.
  repair: "In {step}, give all the parameters as one list in a single expression."
  doubtful: true
null_parameter:
  rule: garbled-value
  says: >-
    {step} falls back on null for one of {setting}, which are text with commas. The statement then gets the word “null”:
    a text column stores it, and any other refuses it.
  repair: "In {step}, give all the parameters as one list in a single expression."
no_sheet_schema:
  rule: broken-setting
  says: "{step} has no list of the sheet's columns in {setting}, which the editor adds and this version needs. It fails."
  repair: "Open {step}, and have it fetch the sheet's columns."
  refused: true
no_static_data:
  rule: broken-setting
  says: "{step} takes what earlier runs kept from the workflow object in {setting}, which has no such field. Nothing is kept."
  repair: "In {step}, get the kept data from the platform's function for static data."
repeated_parameter:
  rule: garbled-value
  says: "{step} has one name several times in {setting}, and this version sends only the last of those values."
  repair: "Write those parameters into the address of {step}, or replace it with its current version."
empty_body:
  rule: garbled-value
  says: "{step} is set to send {setting}, and has no field in it. What the run has made is not sent."
  repair: "Give the body of {step} its fields, or switch it off if the service needs none."
no_login:
  rule: broken-setting
  says: "{step} sends no credential and no header to an address that asks for a login, so the request is refused."
  repair: "Give {step} a credential for its service. For the platform itself, use its public API with a key."
padded_column:
  rule: garbled-value
  says: "{step} has a space or a line break beside an id in {setting}. It is stored too, so a search for that id misses the row."
  repair: "Remove the white space around the value in {step}."
sql_comma:
  rule: broken-setting
  says: "{step} has a comma with nothing after it in {setting}, so the statement does not parse and fails every time."
  repair: "Take out the comma that ends a list in the statement of {step}."
  fails: true
summed_return:
  rule: broken-setting
  says: "{step} counts or sums in the RETURNING of {setting}, which the database does not allow. It fails every time."
  repair: "In {step}, put the change in a WITH query that returns its rows, and count those."
  fails: true
star_in_path:
  rule: broken-setting
  says: "{step} has a star in {setting}, which is no wildcard. A request with a real value there is not found."
  repair: "In {step}, write that part as a colon and a name, and read it from the request's params."
no_token:
  rule: broken-setting
  says: "{step} has no bot token after “/bot” in {setting}, so the address is not found."
  repair: "Replace {step} with a Telegram step, which takes the token from a credential."
no_result:
  rule: broken-setting
  says: "{step} returns nothing from {setting}, so it fails, and nothing gets its result."
  repair: "End the code of {step} by returning its result."
text_operator:
  rule: broken-setting
  says: "{step} has a bare word as the comparison in {setting}, where the editor stores a type with it. The step fails."
  repair: "Open {step}, and choose each comparison again."
  fails: true
no_placeholder:
  rule: garbled-value
  says: "{step} has an expression in {setting} where this kind of tool takes a placeholder, so the model cannot fill it in."
  repair: "In {step}, write each value that the model gives as a name in single braces, and define it as a placeholder."
object_as_text:
  rule: garbled-value
  says: "{step} has a whole object inside the text of {setting}. It comes out as “[object Object]”, and its data is lost."
  repair: "In {step}, read the fields that you need one by one, or turn the object into JSON first."
  silent: true
file_marker:
  rule: garbled-value
  says: >-
    {step} takes a file's content straight from the item. Since n8n 2 that holds only a marker for the stored file, so it
    gets no content.
  repair: "Have {step} load the file with getBinaryDataBuffer, or move it into a field with Extract From File first."
prose_as_json:
  rule: broken-setting
  says: "{step} takes a model's plain answer as the JSON of {setting}. It does not parse, so the step fails."
  repair: "Have {step} reply with text, or with an object that holds the answer in a field."
untyped_property:
  rule: broken-setting
  says: "{step} names a property in {setting} without its type, so the value is left out and Notion gets an empty property."
  repair: "Open {step}, and pick each property again from the list."
no_choice:
  rule: broken-setting
  says: "{step} has a value in {setting} that is none of its choices, so what depends on that setting is left out."
  repair: "Open {step}, and pick that setting again from its list."
empty_mail:
  rule: garbled-value
  says: "{step} has nothing in {setting}, which is the body that its format sends. The mail goes out with an empty body."
  repair: "Fill in the body of {step}, or set its format to the one that holds its text."
counted_id:
  rule: broken-setting
  says: "{step} adds a number to this workflow's id in {setting}. Ids are text, so that names no workflow."
  repair: "Pick the workflow that {step} calls from the list."
flag_as_text:
  rule: garbled-value
  says: "{step} compares a field that holds true or false with a text. The two are never equal."
  repair: "Make that condition of {step} one for booleans."
misplaced:
  rule: garbled-value
  says: "{step} has {setting} among its options, where it does nothing. The step runs as if that were off."
  repair: "Set that on the Settings tab of {step}."
zeroed:
  rule: garbled-value
  says: "{step} sets several of {setting} to 0, as the editor fills in any that are left there. It wipes what the row held."
  repair: "In {step}, remove each column that it is not meant to change."
unsent:
  rule: garbled-value
  says: "{step} has a value under {setting}, which its other settings switch off, so it is not sent."
  repair: "In {step}, switch that part of the request or the reply on, choose how it is given, and enter the value there."
single_braces:
  rule: garbled-value
  says: "{step} has single braces around an expression in {setting}, so it is used as text."
  repair: "Put double braces around the expression in {step}, with no dollar sign before them."
  silent: true
unknown_name:
  rule: garbled-value
  says: "{step} has a bare name in an expression in {setting}. Nothing defines it, so its value is lost."
  repair: "In {step}, put the name in quotes, read it from the item, or take it out of the braces."
  silent: true
no_json:
  rule: garbled-value
  says: "{step} looks for a field in {setting} beside the item's data, and not in it, so the value is always blank."
  repair: "In {step}, read the field from the item's data."
  silent: true
bare_list:
  rule: garbled-value
  says: "{step} has a bare list in {setting}, which it does not read, so the message goes without it."
  repair: "In {step}, put the list in an object, under the key “blocks”."
json_as_text:
  rule: garbled-value
  says: "{step} has JSON in the body's field {setting}. It is sent as one text, and not as a list or an object."
  repair: "Give {step} its whole body as JSON, or make the field one expression that builds the list or the object."
raw_plus:
  rule: garbled-value
  says: "{step} has a bare plus sign before a value in {setting}. The service reads it as a space."
  repair: "Write the sign as %2B in {step}, or enter the value as a query parameter."
overruled:
  rule: garbled-value
  says: >-
    {step} has {setting} that passes a field if it differs from one value, or equals another. The first test already
    passes all that the second does, so one of them is the wrong way round.
  repair: "Check “equals” and “does not equal” in each test of {step}, and whether all of them must hold or any."
either_not:
  rule: garbled-value
  says: >-
    {step} has {setting} that passes a field if it lacks one text or lacks another. Only a value that holds both is held
    back, so each of the two gets through.
  repair: "Have {step} ask that all of these tests hold, and not any one."
no_braces:
  rule: garbled-value
  says: "{step} has an expression with no braces around it in {setting}, so it is used as text."
  repair: "Put double braces around the expression in {step}."
  silent: true
padded_id:
  rule: garbled-value
  says: "{step} has a space before the id in {setting}. It is sent as part of the id, so nothing is found."
  repair: "Remove the space before the expression in {step}."
no_schema:
  rule: garbled-value
  says: >-
    {step} has JSON in {setting} that is no schema, since it has no “type” or “properties” at the top. Any answer
    passes, whatever fields it lacks.
  repair: "Set {step} to make its schema from an example, or write a schema with a type and properties."
always_first:
  rule: garbled-value
  says: >-
    {step} is set to always put out data. When no item takes its first route, an empty one does, so that
    route is never held back.
  repair: "Switch off the setting that makes {step} always put out data. If a look-up may find nothing, set it there."
first_in_loop:
  rule: garbled-value
  says: >-
    {step} runs once for all items, and reads the current item inside a loop over them. That is always the first, so with
    several items every round gets the first one's values.
  repair: "In the loop in {step}, read the loop's own item."
header_line:
  rule: garbled-value
  says: >-
    {step} takes {setting} from a mail's raw headers, which hold the whole line. The word “Subject:” is sent with it, and
    any accents stay encoded.
  repair: "In {step}, read the mail's own subject field, and not the one under its headers."
open_only:
  rule: garbled-value
  says: >-
    {step} asks for the orders of a period and names no status, so it gets only the open ones. Those that are already
    fulfilled and archived are left out.
  repair: "Set the status in {step} to any, or to open if that is meant."
hidden_mark:
  rule: garbled-value
  says: >-
    {step} has an invisible character in the number or address in {setting}, so it may be refused or match nothing.
  repair: "Clear the setting in {step} and type the value in, without pasting it."
first_match:
  rule: garbled-value
  says: >-
    {step} asks whether one list holds each of several values, and sends an item only to the first that it does. The
    other chosen routes never run.
  repair: "Have {step} send an item to all the outputs that match."
flag_and_word:
  rule: garbled-value
  says: "{step} has {setting} that gives true or false, and compares that with another word. They never match."
  repair: "In {step}, compare the field itself with the value, or test whether the expression is true."
reply_in_key:
  rule: garbled-value
  says: "{step} has its reply in the option that names a field, so the caller gets the item under that whole text."
  repair: "Set {step} to respond with JSON, and move the reply to its body."
untitled:
  rule: garbled-value
  says: "{step} is given no Summary, so every event that it makes is shown with no title."
  repair: "Add Summary under the additional fields of {step}."

utc_date:
  rule: wrong-date
  says: >-
    {step} takes today's date in UTC in {setting}. At an hour when this workflow runs, that is not the date in its own
    time zone.
  repair: "Take the date in {step} in the workflow's own time zone."
fixed_date:
  rule: wrong-date
  says: "{step} writes the same past date to {setting} in every run."
  repair: "Compute the date in {step} from the time of the run, or take it from the item."
fixed_end:
  rule: wrong-date
  says: "{step} has a fixed past date in {setting}, so its range never takes in anything newer."
  repair: "Compute the end of the range in {step} from the time of the run, or remove it."
fixed_year:
  rule: wrong-date
  says: "{step} looks for a fixed past year in {setting}, so it misses anything newer."
  repair: "Compute the year in {step} from the time of the run, or accept any year."
fixed_today:
  rule: wrong-date
  says: "{step} gives a fixed past date as today's in {setting}."
  repair: "Compute the date in {step} from the time of the run."
past_day:
  rule: wrong-date
  says: "{step} has {setting} that holds only on a fixed day, which is past. No item will meet it again."
  repair: "Give {step} the next day on which it should hold, or remove that route."
  doubtful: true
date_called:
  rule: wrong-date
  says: "{step} calls Date without “new” in {setting}. That ignores what it is given, and is always the present time."
  repair: "Write “new Date(…)” in {step}."
date_format:
  rule: wrong-date
  says: "{step} has a date format in {setting} whose letters mean something else here, so the date comes out wrong."
  repair: "In {step}, write yyyy for the year, MM for the month, dd for the day, HH for the hour and mm for the minutes."

# Their rule words these, by what the step or those after it do.
decrypted:
  rule: secret-in-export
public_key:
  rule: secret-in-export
