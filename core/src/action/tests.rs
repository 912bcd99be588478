use super::*;

/// The pairs of a table with one pair a line, set apart by ` | `.
fn pairs(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.trim().lines().map(|line| line.trim().split_once(" | ").unwrap())
}

#[test]
fn another_operation_or_target_is_another_deed() {
    let table = r#"
        {"service":"light.turn_on","data":{"entity_id":"light.l_1"}} | {"service":"light.turn_on","data":{"entity_id":"light.l_2"}}
        {"light":"porch","state":"on"} | {"light":"porch","state":"off"}
        {"valve":2} | {"valve":3}
        {"id":2,"on":true} | {"id":3,"on":true}
        {"gizmo":2} | {"gizmo":3}
        {"chat":9007199254740992} | {"chat":9007199254740993}
        {"topic":"pump/set","payload":"1"} | {"topic":"pump/set","payload":"0"}
        {"topic":"cmd","message":"lamp 1 on"} | {"topic":"cmd","message":"lamp 2 on"}
        {"url":"http://hub/relay?id=0&turn=on"} | {"url":"http://hub/relay?id=1&turn=on"}
        {"name":"on","arguments":"{\"lamp\":1}"} | {"name":"on","arguments":"{\"lamp\":2}"}
        {"jsonrpc":"2.0","id":1,"params":{"id":2}} | {"jsonrpc":"2.0","id":2,"params":{"id":1}}
        {"device":"tv","volume":5} | {"device":"tv","brightness":5}
        {"state":"on","hall_brightness":5} | {"state":"on","porch_brightness":5}
        {"brightness":{"hall":5}} | {"brightness":{"porch":5}}
        {"hall":{"state":"on","level":5}} | {"porch":{"state":"on","level":5}}
        {"op":"prune","volume":"photos"} | {"op":"prune","volume":"mail"}
        {"args":["cp","a","b"]} | {"args":["cp","b","a"]}
        {"slots":[{"name":"lamp","value":2}]} | {"slots":[{"name":"lamp","value":3}]}
        {"lights":[{"id":1,"on":true},{"id":2,"on":false}]} | {"lights":[{"id":1,"on":false},{"id":2,"on":true}]}
        "lamp 1 on" | "lamp 2 on"
        {"cut":"short 1 | {"cut":"short 2"#;
    for (a, b) in pairs(table) {
        assert!(deed(a).is_some() && deed(a) != deed(b) && call(a) != call(b), "{a} | {b}");
    }
}

#[test]
fn another_value_is_another_call_of_one_deed() {
    let table = r#"
        {"service":"climate.set_temperature","data":{"temperature":21}} | {"service":"climate.set_temperature","data":{"temperature":17.5}}
        {"service":"light.turn_on","data":{"rgb_color":[9,0,0]}} | {"service":"light.turn_on","data":{"rgb_color":[0,0,9]}}
        {"light":"porch","state":"on"} | {"light":"porch","state":"on","brightnessPct":"40%"}
        {"topic":"hall/set","payload":"21"} | {"topic":"hall/set","payload":"17"}
        {"topic":"hall/set","payload":"{\"target_temp_high\":21}"} | {"topic":"hall/set","payload":"{\"target_temp_high\":17}"}
        {"url":"http://hub/light/0?brightness=20"} | {"url":"http://hub/light/0?brightness=80"}
        {"service":"notify.phone","data":{"message":"Dinner"}} | {"service":"notify.phone","data":{"message":"On my way"}}
        {"tool":"timer","duration":{"minutes":5}} | {"tool":"timer","duration":{"minutes":9}}
        {"slots":[{"name":"volume","value":2}]} | {"slots":[{"name":"volume","value":3}]}"#;
    for (a, b) in pairs(table) {
        assert!(deed(a).is_some() && deed(a) == deed(b) && call(a) != call(b), "{a} | {b}");
    }
}

#[test]
fn one_call_may_be_written_in_many_ways() {
    let table = r#"
        {"device":"hall","temperature":21} | { "temperature": 21.0, "device": "h\u0061ll" }
        {"service":"light.turn_on","data":{"entity_id":"a"}} | {"action":"light.turn_on","target":{"entity_id":["a"]},"data":{}}
        {"service":"light.turn_on","data":{"entity_id":"a, b"}} | {"domain":"light","service":"turn_on","service_data":{"entity_id":["b","a"]}}
        {"zones":[1,2]} | {"zones":[2,1]}
        {"name":"on","arguments":"{\"a\":1,\"b\":2}"} | {"name":"on","arguments":{"b":2,"a":1}}
        {"valve":2,"requestId":"a1"} | {"valve":2,"requestId":"b2","timestamp":5}"#;
    for (a, b) in pairs(table) {
        assert!(deed(a).is_some() && deed(a) == deed(b) && call(a) == call(b), "{a} | {b}");
    }
}

#[test]
fn only_the_fields_of_one_call_are_left_out_of_a_replay() {
    let table = r#"
        {"request_id": "a", "ts": 1, "valve": 2.0, "nonce": 3} | {"valve": 2.0}
        {"id":7,"type":"call_service","service_data":{"id":3}} | {"type":"call_service","service_data":{"id":3}}
        {"a":1,"context":{"id":"x","parent_id":null}} | {"a":1,"context":{}}
        {"headers":{"X-Request-ID":"a","Accept":"*"}} | {"headers":{"Accept":"*"}}
        [{"id":"call_9","arguments":"{\"é\":\"\\n\",\"trace_id\":1}"}] | [{"arguments":"{\"é\":\"\\n\"}"}]
        {"url":"http://hub/on?ts=1&id=2&nonce=3"} | {"url":"http://hub/on?id=2"}
        {"url":"http://hub/on?ts=1"} | {"url":"http://hub/on"}
        {"id":7, "url":"a\/b?c=d"} | {"id":7, "url":"a\/b?c=d"}"#;
    for (json, expected) in pairs(table) {
        assert_eq!(replayable(json), expected);
        assert_eq!(call(json), call(expected), "{json}");
    }
}

#[test]
fn an_action_that_names_nothing_has_no_deed() {
    for json in ["", "null", "true", "{}", "[]", "\"\"", r#"{"request_id":1}"#] {
        assert_eq!(deed(json), None, "{json}");
    }
}

#[test]
fn any_text_is_read_and_a_replay_is_the_same_call() {
    let pieces =
        ["{", "}", "[", "]", ",", ":", "\"ts\":1", "\"a\":", "\"é?ts=1&b=\"", "\"ts=1\"", "2.50", "\"", "\\", "null"];
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..20_000 {
        let inner: String = (0..rng.usize(..6)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let json = alloc::format!("{{\"op\":1,{inner}}}");
        let replay = replayable(&json);
        assert_eq!(Node::of(&json).is_some(), Node::of(&replay).is_some(), "{json}");
        assert_eq!(call(&json), call(&replay), "{json}");
    }
    assert!(deed(&"[".repeat(8000)).is_some());
}
