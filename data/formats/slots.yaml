# The settings in which a value is put to a particular use, by format. Each is "app.setting", with * for any text.
# SQL statements and shell commands are known by the step's action, so only their settings' names are listed.
# A setting has the first use that fits it. `json` fits only where the fixed text is a JSON object or list.

n8n:
  sql: "*.query *.sqlQuery"
  shell: "*.command"
  formula: >-
    airtable.filterByFormula airtable.additionalOptions.filterByFormula nocoDb.options.where
    microsoftOutlook.*filters.custom microsoftEntra.filter microsoftSharePoint.filter microsoftDynamicsCrm.filters.query
    salesforce.query quickbooks.filters.query jira.options.jql ldap.customFilter serviceNow.options.sysparm_query
    mongoDb.query googleDrive.queryString
  host: httpRequest.url graphql.endpoint rssFeedRead.url
  path: >-
    readWriteFile.file* readBinaryFile.filePath readBinaryFiles.fileSelector writeBinaryFile.fileName ftp.path
    ssh.path
  recipient: gmail.sendTo emailSend.toEmail microsoftOutlook.toRecipients sendGrid.toEmail mailgun.toEmail twilio.to
  json: "*.*"

make:
  sql: "*.query *.command *.statement"
  shell: ssh.command
  formula: airtable.formula
  json: http.data http.jsonStringBodyContent json.json gateway.body *.body
  host: http.url
  recipient: google-email.to* email.to* microsoft-email.toRecipients* twilio.to

zapier:
  sql: "*.query *.sql"
  formula: "*Airtable*.formula *Airtable*.search_formula"
  json: "*WebHook*.data"
  host: "*WebHook*.url"
  recipient: "*Mail*.to *Mail*.to.* *Outlook*.recipients*"
