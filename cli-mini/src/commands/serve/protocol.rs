//! JSON-RPC, and the MCP methods of both eras: with a handshake until 2025-11-25, stateless since.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer, ser::SerializeMap};
use serde_json::{Value, json};

use super::{
    Server, catalogue, resources,
    tools::{self, Answer},
};

const STATELESS_VERSION: &str = "2026-07-28";
/// Newest first.
const HANDSHAKE_VERSIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
const INSTRUCTIONS: &str =
    "Record each of the user's turns, add the context to your prompt, and ask the user before you answer a proposal.";

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const INTERNAL_ERROR: i32 = -32603;
const RESOURCE_NOT_FOUND: i32 = -32002;
const UNSUPPORTED_VERSION: i32 = -32022;

/// The `error` member of a response.
type Failure = Value;

fn failure(code: i32, message: impl Into<String>) -> Failure {
    json!({"code": code, "message": message.into()})
}

/// What goes back for one line of input.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    One(Response),
    Batch(Vec<Response>),
}

#[derive(Serialize)]
pub struct Response {
    jsonrpc: &'static str,
    /// Left out where the request's can't be read, since MCP allows no null here.
    #[serde(skip_serializing_if = "is_no_id")]
    id: Value,
    #[serde(flatten)]
    outcome: Outcome,
}

fn is_no_id(id: &Value) -> bool {
    !(id.is_string() || id.is_i64() || id.is_u64())
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Result(Success),
    Error(Failure),
}

/// The `result` member: some fields, and any tool's answer as both text and structure.
struct Success {
    fields: Value,
    answer: Option<Answer>,
}

impl Serialize for Success {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut members = serializer.serialize_map(None)?;
        if let Some(answer) = &self.answer {
            members.serialize_entry("content", &[BTreeMap::from([("type", "text"), ("text", answer.get())])])?;
            members.serialize_entry("structuredContent", answer)?;
        }
        self.fields
            .as_object()
            .into_iter()
            .flatten()
            .try_for_each(|(key, value)| members.serialize_entry(key, value))?;
        members.end()
    }
}

fn response(id: &Value, outcome: Result<Success, Failure>) -> Response {
    Response { jsonrpc: "2.0", id: id.clone(), outcome: outcome.map_or_else(Outcome::Error, Outcome::Result) }
}

/// What to send back for one line of input, if anything.
pub(super) fn reply(line: habitude_host::Result<String>, server: &mut Server) -> Option<Reply> {
    if line.as_ref().is_ok_and(|line| line.trim().is_empty()) {
        return None;
    }
    match line.map_err(anyhow::Error::from).and_then(|line| Ok(serde_json::from_str(&line)?)) {
        Err(error) => Some(Reply::One(response(&Value::Null, Err(failure(PARSE_ERROR, format!("{error:#}")))))),
        // Only revision 2025-03-26 has batches.
        Ok(Value::Array(batch)) if !batch.is_empty() => {
            let replies: Vec<Response> = batch.iter().filter_map(|message| reply_to(message, server)).collect();
            (!replies.is_empty()).then_some(Reply::Batch(replies))
        }
        Ok(message) => reply_to(&message, server).map(Reply::One),
    }
}

fn reply_to(message: &Value, server: &mut Server) -> Option<Response> {
    match (message["method"].as_str(), message.get("id")) {
        (Some(_), Some(id)) if is_no_id(id) => {
            Some(response(id, Err(failure(INVALID_REQUEST, "an id is a string or a whole number"))))
        }
        // Its stream stays open, so it has no answer.
        (Some("subscriptions/listen"), Some(id)) if message["params"]["_meta"][VERSION_KEY] == STATELESS_VERSION => {
            server.resources.listen(id, &message["params"]["notifications"]["resourceSubscriptions"], server.session);
            None
        }
        (Some(method), Some(id)) => Some(response(id, answer(method, &message["params"], server))),
        (Some("notifications/cancelled"), None) => {
            server.resources.cancel(&message["params"]["requestId"]);
            None
        }
        // A notification or a response asks for nothing.
        (Some(_), None) => None,
        (None, _) if message.get("result").or(message.get("error")).is_some() => None,
        (None, _) => Some(response(&message["id"], Err(failure(INVALID_REQUEST, "a request needs a method")))),
    }
}

fn answer(method: &str, params: &Value, Server { session, resources }: &mut Server) -> Result<Success, Failure> {
    let versions = || [STATELESS_VERSION].into_iter().chain(HANDSHAKE_VERSIONS).collect::<Vec<_>>();
    let stated = params["_meta"][VERSION_KEY].as_str();
    if let Some(requested) = stated.filter(|requested| !versions().contains(requested)) {
        let mut error = failure(UNSUPPORTED_VERSION, "unsupported protocol version");
        error["data"] = json!({"supported": versions(), "requested": requested});
        return Err(error);
    }
    let server = || json!({"name": "habitude", "version": env!("CARGO_PKG_VERSION")});
    let capabilities = || json!({"tools": {}, "prompts": {}, "resources": {"subscribe": true}});
    let resource = |session: &_| {
        let code = if stated == Some(STATELESS_VERSION) { INVALID_PARAMS } else { RESOURCE_NOT_FOUND };
        let why =
            || failure(code, format!("there is no resource {}; the runs need allow_run under [serve]", params["uri"]));
        resources::find(&params["uri"], session).ok_or_else(why)
    };
    let mut answer = None;
    let mut result = match method {
        "initialize" => {
            let version = HANDSHAKE_VERSIONS.into_iter().find(|version| params["protocolVersion"] == *version);
            let version = version.unwrap_or(HANDSHAKE_VERSIONS[0]);
            json!({"protocolVersion": version, "capabilities": capabilities(), "serverInfo": server(), "instructions": INSTRUCTIONS})
        }
        "server/discover" => {
            json!({"supportedVersions": versions(), "capabilities": capabilities(), "instructions": INSTRUCTIONS})
        }
        "ping" => json!({}),
        "tools/list" => json!({"tools": catalogue::tools()}),
        "prompts/list" => json!({"prompts": catalogue::prompts()}),
        // A tool that fails answers with the cause, so that a model can put its call right.
        "tools/call" => match tools::call(tool_named(params)?, &params["arguments"], session) {
            Ok(given) => {
                match params["name"].as_str() {
                    Some("finish_run") => resources.forget_run(&params["arguments"]["id"]),
                    Some("forget") => resources.forget_notices(),
                    _ => {}
                }
                answer = Some(given);
                json!({"isError": false})
            }
            Err(error) => json!({"content": [{"type": "text", "text": format!("{error:#}")}], "isError": true}),
        },
        "prompts/get" if params["name"] == "learn" => {
            let text = tools::learn_prompt(&params["arguments"], session)
                .map_err(|error| failure(INTERNAL_ERROR, format!("{error:#}")))?;
            json!({"messages": [{"role": "user", "content": {"type": "text", "text": text}}]})
        }
        "prompts/get" => return Err(failure(INVALID_PARAMS, "the only prompt is learn")),
        "resources/list" => json!({"resources": resources::list(session)}),
        "resources/templates/list" => json!({"resourceTemplates": []}),
        "resources/read" => {
            let uri = resource(session)?;
            let text = resources.read(uri, session).map_err(|error| failure(INTERNAL_ERROR, format!("{error:#}")))?;
            json!({"contents": [{"uri": uri, "mimeType": "application/json", "text": text}]})
        }
        "resources/subscribe" => {
            resources.subscribe(None, resource(session)?);
            json!({})
        }
        "resources/unsubscribe" => {
            resources.unsubscribe(&params["uri"]);
            json!({})
        }
        _ => return Err(failure(METHOD_NOT_FOUND, format!("there is no method {method}"))),
    };
    if stated == Some(STATELESS_VERSION) || method == "server/discover" {
        result["resultType"] = json!("complete");
        result["_meta"] = json!({"io.modelcontextprotocol/serverInfo": server()});
        if matches!(method, "server/discover" | "tools/list" | "prompts/list") {
            (result["ttlMs"], result["cacheScope"]) = (json!(3_600_000), json!("private"));
        } else if method.starts_with("resources/") {
            (result["ttlMs"], result["cacheScope"]) = (json!(0), json!("private"));
        }
    }
    Ok(Success { fields: result, answer })
}

fn tool_named(params: &Value) -> Result<&str, Failure> {
    let name = params["name"].as_str().unwrap_or_default();
    catalogue::offers(name)
        .then_some(name)
        .ok_or_else(|| failure(INVALID_PARAMS, format!("there is no tool \"{name}\"")))
}
