//! UniXcoder, or any other model of RoBERTa's architecture, as an encoder of text.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use candle_core::{DType, Device, IndexOp, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::xlm_roberta::{Config, XLMRobertaModel};
use sha2::{Digest, Sha256};
use tokenizers::Tokenizer;
use tokenizers::models::bpe::BPE;
use tokenizers::pre_tokenizers::byte_level::ByteLevel;

/// A model's folder has all of these, and one of [`WEIGHT_FILES`].
pub const TEXT_FILES: [&str; 3] = ["config.json", "vocab.json", "merges.txt"];
pub const WEIGHT_FILES: [&str; 2] = ["model.safetensors", "pytorch_model.bin"];

const MAX_TOKENS: usize = 512;

pub struct Roberta {
    pub width: usize,
    pub sha256: String,
    model: XLMRobertaModel,
    tokenizer: Tokenizer,
    opening: Vec<u32>,
    closing: u32,
    max_tokens: usize,
}

impl Roberta {
    pub fn load(folder: &Path) -> Result<Self> {
        Self::read(folder)
            .with_context(|| format!("cannot load the encoder in {}", folder.display()))
    }

    fn read(folder: &Path) -> Result<Self> {
        let mut digest = Sha256::new();
        let mut read = |name: &str| -> Result<Vec<u8>> {
            let bytes =
                fs::read(folder.join(name)).with_context(|| format!("cannot read {name}"))?;
            digest.update(&bytes);
            Ok(bytes)
        };
        let [config, vocabulary, merges] = TEXT_FILES;
        let mut config: serde_json::Map<String, serde_json::Value> =
            serde_json::from_slice(&read(config)?).context("config.json is damaged")?;
        ensure!(
            config
                .get("model_type")
                .is_some_and(|kind| kind == "roberta"),
            "it is not a RoBERTa model, as UniXcoder is"
        );
        config
            .entry("position_embedding_type")
            .or_insert("absolute".into());
        let config: Config =
            serde_json::from_value(config.into()).context("config.json is damaged")?;
        ensure!(
            config.num_attention_heads > 0 && config.max_position_embeddings > 8,
            "config.json is damaged"
        );

        read(vocabulary)?;
        read(merges)?;
        let path = |name| folder.join(name).to_string_lossy().into_owned();
        let pieces = BPE::from_file(&path(vocabulary), &path(merges)).build();
        let mut tokenizer = Tokenizer::new(pieces.map_err(|error| anyhow!(error))?);
        tokenizer.with_pre_tokenizer(Some(ByteLevel::default().add_prefix_space(false)));
        let id = |token| {
            tokenizer
                .token_to_id(token)
                .with_context(|| format!("its vocabulary lacks {token}"))
        };
        let closing = id("</s>")?;
        let mut opening = vec![id("<s>")?];
        // Only UniXcoder has modes.
        opening.extend(
            id("<encoder-only>")
                .into_iter()
                .flat_map(|mode| [mode, closing]),
        );

        let [safetensors, pickle] = WEIGHT_FILES;
        let weights = if folder.join(pickle).exists() && !folder.join(safetensors).exists() {
            read(pickle)?;
            VarBuilder::from_pth(folder.join(pickle), DType::F32, &Device::Cpu)?
        } else {
            VarBuilder::from_buffered_safetensors(read(safetensors)?, DType::F32, &Device::Cpu)?
        };
        let has_head = weights.contains_tensor("roberta.embeddings.word_embeddings.weight");
        let weights = if has_head {
            weights.pp("roberta")
        } else {
            weights
        };
        Ok(Self {
            width: config.hidden_size,
            sha256: digest
                .finalize()
                .iter()
                .map(|byte| format!("{byte:02x}"))
                .collect(),
            model: XLMRobertaModel::new(&config, weights)?,
            tokenizer,
            opening,
            closing,
            max_tokens: MAX_TOKENS.min(config.max_position_embeddings - 2),
        })
    }

    /// The last layer's state at the first token.
    pub fn embed(&self, text: &str) -> Result<Vec<f32>> {
        Ok(self.states(&self.tokens(text)?)?.i(0)?.to_vec1()?)
    }

    fn tokens(&self, text: &str) -> Result<Vec<u32>> {
        let pieces = self
            .tokenizer
            .encode(text, false)
            .map_err(|error| anyhow!(error))?;
        let tokens = self
            .opening
            .iter()
            .chain(pieces.get_ids())
            .take(self.max_tokens - 1);
        Ok(tokens.copied().chain([self.closing]).collect())
    }

    fn states(&self, tokens: &[u32]) -> Result<Tensor> {
        let tokens = Tensor::from_slice(tokens, (1, tokens.len()), &Device::Cpu)?;
        let (mask, types) = (tokens.ones_like()?, tokens.zeros_like()?);
        Ok(self
            .model
            .forward(&tokens, &mask, &types, None, None, None)?
            .i(0)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are those of the integration test of Hugging Face's `transformers`.
    #[test]
    #[ignore = "downloads 500 MB"]
    fn roberta_base_gives_its_reference_outputs() -> Result<()> {
        let model = Roberta::load(&super::super::hub::locate("FacebookAI/roberta-base")?.1)?;
        let tokens = model.tokens("Hello world! cécé herlolip")?;
        assert_eq!(
            tokens,
            [0, 31414, 232, 328, 740, 1140, 12695, 69, 46078, 1588, 2]
        );
        let found: Vec<f32> = model
            .states(&tokens)?
            .i((..3, ..3))?
            .flatten_all()?
            .to_vec1()?;
        let expected = [
            -0.0231, 0.0782, 0.0074, -0.1854, 0.0540, -0.0175, 0.0548, 0.0799, 0.1687,
        ];
        assert!(
            found
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() < 2e-4),
            "{found:?}"
        );
        Ok(())
    }
}
