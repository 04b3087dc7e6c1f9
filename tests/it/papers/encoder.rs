//! CORE with a transformer as its semantic encoder: a tiny one of UniXcoder's shape.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use faultline::nn::Random;
use serde_json::json;
use tiny_http::{Response, Server};

use super::corpus::Corpus;
use crate::support::{output_with, refusal, write};

const WIDTH: usize = 8;

fn write_encoder(folder: &Path, seed: u64) {
    let special = ["<s>", "<pad>", "</s>", "<encoder-only>", "Ġ"].map(String::from);
    let tokens = special.into_iter().chain(('!'..='~').map(String::from));
    let vocabulary: HashMap<String, usize> = tokens.zip(0..).collect();
    let config = json!({
        "model_type": "roberta", "hidden_size": WIDTH, "intermediate_size": WIDTH, "num_hidden_layers": 1,
        "num_attention_heads": 2, "hidden_act": "gelu", "layer_norm_eps": 1e-5, "hidden_dropout_prob": 0.1,
        "attention_probs_dropout_prob": 0.1, "vocab_size": vocabulary.len(), "max_position_embeddings": 34,
        "type_vocab_size": 1, "pad_token_id": 1
    });
    write(folder, "config.json", config.to_string());
    write(folder, "vocab.json", json!(vocabulary).to_string());
    write(folder, "merges.txt", "#version: 0.2\n");

    let mut random = Random::new(seed);
    let mut matrix = |rows: usize| random.noise(rows, WIDTH).tensor().unwrap();
    let mut weights = HashMap::new();
    for (name, rows) in [
        ("word", vocabulary.len()),
        ("position", 34),
        ("token_type", 1),
    ] {
        weights.insert(format!("embeddings.{name}_embeddings.weight"), matrix(rows));
    }
    let layer = "attention.self.query attention.self.key attention.self.value attention.output.dense attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm";
    let layer = layer
        .split(' ')
        .map(|part| format!("encoder.layer.0.{part}"));
    for part in layer.chain(["embeddings.LayerNorm".into()]) {
        let rows = if part.ends_with("Norm") { 1 } else { WIDTH };
        weights.insert(format!("{part}.weight"), matrix(rows).squeeze(0).unwrap());
        weights.insert(format!("{part}.bias"), matrix(1).squeeze(0).unwrap());
    }
    candle_core::safetensors::save(&weights, folder.join("model.safetensors")).unwrap();
}

#[test]
fn a_model_is_fed_only_by_the_encoder_that_it_was_trained_with() {
    let corpus = Corpus::new();
    write_encoder(&corpus.path().join("encoder"), 1);
    corpus.stdout("train bugs --detector core --encoder encoder --augment resample --out model");
    corpus.assert_finds_the_cc_tests("--model model");

    fs::rename(corpus.path().join("encoder"), corpus.path().join("moved")).unwrap();
    let analyze = "analyze new.spectrum.jsonl --model model";
    corpus.assert_refuses(analyze, "--encoder says where it is");
    corpus.assert_finds_the_cc_tests("--model model --encoder moved");
    corpus.assert_refuses(
        &format!("{analyze} --encoder words"),
        "it was trained with the encoder",
    );
    write_encoder(&corpus.path().join("encoder"), 2);
    corpus.assert_refuses(analyze, "it was trained with the encoder");
}

#[test]
fn a_transformer_needs_entries_with_source() {
    let corpus = Corpus::new();
    write_encoder(&corpus.path().join("encoder"), 1);
    fs::remove_dir_all(corpus.path().join("bugs/b-2/source")).unwrap();
    corpus.assert_refuses(
        "train bugs --detector core --encoder encoder",
        "b-2 has no source folder",
    );
}

#[test]
fn unixcoder_is_downloaded_once_from_the_chosen_endpoint() {
    let corpus = Corpus::new();
    let hub = corpus.path().join("hub");
    write_encoder(&hub.join("microsoft/unixcoder-base/resolve/main"), 1);
    let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
    let (endpoint, serving) = (format!("http://{}", server.server_addr()), server.clone());
    let serving = std::thread::spawn(move || {
        let answer = |request: tiny_http::Request| {
            let file = fs::read(hub.join(&request.url()[1..]));
            let status = if file.is_ok() { 200 } else { 404 };
            request
                .respond(Response::from_data(file.unwrap_or_default()).with_status_code(status))
                .unwrap();
        };
        serving.incoming_requests().map(answer).count()
    });
    let command = |arguments: &str| {
        let mut command = corpus.command(arguments);
        command
            .env("HF_ENDPOINT", &endpoint)
            .env("HF_HOME", corpus.path().join("home"))
            .env("NO_PROXY", "*");
        for name in ["HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"] {
            command.env_remove(name);
        }
        command
    };
    let train = "train bugs --detector core --out model --encoder";
    assert!(
        refusal(command(train).arg("unixcoder").env("HF_HUB_OFFLINE", "1"))
            .contains("HF_HUB_OFFLINE is set")
    );
    assert!(refusal(command(train).arg("nobody/nothing")).contains("404"));
    output_with(0, command(train).arg("unixcoder"));
    output_with(0, &mut command("analyze new.spectrum.jsonl --model model"));
    server.unblock();
    assert_eq!(serving.join().unwrap(), 1 + 4);
}
