//! What a person does with ProofWorks, once for the app, the command line, the MCP server, the keeper and the
//! badge. Nothing here knows a browser or a terminal.
