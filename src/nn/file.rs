//! The file that `train` writes: safetensors, with one metadata entry that says what the numbers are.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use candle_core::{Device, Tensor};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The only metadata key, since several would be written in no fixed order.
const KEY: &str = "faultline";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 1 << 30;
const FOREIGN: &str = "it is not a whole model file from `faultline train`";

#[derive(Clone, Debug, PartialEq)]
pub struct ModelFile {
    /// Which model this is, such as `fused` or `core`.
    pub kind: String,
    settings: serde_json::Value,
    arrays: BTreeMap<String, Array>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Array {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    #[serde(default)]
    kind: String,
    #[serde(default)]
    settings: serde_json::Value,
}

impl ModelFile {
    /// `settings` is whatever the model needs beside its arrays.
    pub fn new(kind: &str, settings: &impl Serialize) -> Result<Self> {
        Ok(Self {
            kind: kind.to_owned(),
            settings: serde_json::to_value(settings)?,
            arrays: BTreeMap::new(),
        })
    }

    pub fn settings<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.settings).context("the model's settings are damaged")
    }

    pub fn insert(&mut self, name: &str, shape: &[usize], values: Vec<f32>) {
        let shape = shape.to_vec();
        self.arrays.insert(name.to_owned(), Array { shape, values });
    }

    pub fn insert_tensor(&mut self, name: &str, tensor: &Tensor) -> Result<()> {
        self.insert(name, tensor.dims(), tensor.flatten_all()?.to_vec1()?);
        Ok(())
    }

    pub fn array(&self, name: &str) -> Result<&Array> {
        let array = self.arrays.get(name);
        array.with_context(|| format!("the model lacks its `{name}`"))
    }

    pub fn tensor(&self, name: &str) -> Result<Tensor> {
        let Array { shape, values } = self.array(name)?;
        Ok(Tensor::from_slice(values, shape.as_slice(), &Device::Cpu)?)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.arrays.keys().map(String::as_str)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            ensure!(path.metadata()?.len() <= MAX_BYTES, FOREIGN);
            Self::from_bytes(&std::fs::read(path)?)
        };
        read().with_context(|| format!("cannot read the model {}", path.display()))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(|_| anyhow!(FOREIGN))?;
        let header = metadata.metadata().as_ref().and_then(|all| all.get(KEY));
        let header: Header = serde_json::from_str(header.context(FOREIGN)?).context(FOREIGN)?;
        ensure!(
            header.version <= VERSION,
            "it has version {}, and this faultline reads up to {VERSION}: update faultline",
            header.version
        );
        let mut arrays = BTreeMap::new();
        for (name, view) in SafeTensors::deserialize(bytes)?.iter() {
            let words = view.data().as_chunks().0.iter();
            let values: Vec<f32> = words.map(|&word| f32::from_le_bytes(word)).collect();
            ensure!(
                view.dtype() == Dtype::F32 && values.iter().all(|value| value.is_finite()),
                "its `{name}` is damaged"
            );
            let shape = view.shape().to_vec();
            arrays.insert(name.to_owned(), Array { shape, values });
        }
        Ok(Self {
            kind: header.kind,
            settings: header.settings,
            arrays,
        })
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        crate::files::replace_with(path, self.to_bytes()?)
    }

    /// Equal models give equal bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let header = serde_json::to_string(&Header {
            version: VERSION,
            kind: self.kind.clone(),
            settings: self.settings.clone(),
        })?;
        let encode = |array: &Array| array.values.iter().flat_map(|v| v.to_le_bytes()).collect();
        let data: Vec<Vec<u8>> = self.arrays.values().map(encode).collect();
        let mut views = Vec::new();
        for ((name, array), data) in self.arrays.iter().zip(&data) {
            ensure!(
                array.values.iter().all(|value| value.is_finite()),
                "training diverged: `{name}` is not finite"
            );
            views.push((
                name,
                TensorView::new(Dtype::F32, array.shape.clone(), data)?,
            ));
        }
        let metadata = HashMap::from([(KEY.to_owned(), header)]);
        Ok(safetensors::serialize(views, Some(metadata))?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> ModelFile {
        let mut file = ModelFile::new("sample", &[1, 2]).unwrap();
        file.insert("weights", &[2, 1], vec![0.5, -3.0]);
        file
    }

    #[test]
    fn a_model_comes_back_whole() {
        let read = ModelFile::from_bytes(&sample().to_bytes().unwrap()).unwrap();
        assert_eq!(read, sample());
        assert_eq!(read.settings::<Vec<u8>>().unwrap(), [1, 2]);
        assert_eq!(read.tensor("weights").unwrap().dims(), [2, 1]);
    }

    #[test]
    fn a_file_that_is_cut_anywhere_is_refused() {
        let bytes = sample().to_bytes().unwrap();
        for length in 0..bytes.len() {
            let error = ModelFile::from_bytes(&bytes[..length]).unwrap_err();
            assert_eq!(error.to_string(), FOREIGN);
        }
    }
}
