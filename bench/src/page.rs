//! The parts of `performance.md` that lie between `<!-- bench: NAME -->` and `<!-- end -->`.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub struct Page(PathBuf);

impl Page {
    /// Looks for every part now, so that no long run ends with nowhere to write.
    pub fn open<'a>(folder: &Path, parts: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let page = Self(folder.join("performance.md"));
        let text = page.read()?;
        parts.into_iter().try_for_each(|part| page.find(&text, part).map(drop))?;
        Ok(page)
    }

    pub fn replace(&self, part: &str, tables: &str, cpu: &str) -> Result<()> {
        let mut text = self.read()?;
        text.replace_range(self.find(&text, part)?, &format!("{tables}\n*{cpu}*\n\n"));
        Ok(fs::write(&self.0, text)?)
    }

    pub fn write_chart(&self, svg: &str) -> Result<()> {
        Ok(fs::write(self.0.with_file_name("speed.svg"), svg)?)
    }

    fn read(&self) -> Result<String> {
        fs::read_to_string(&self.0).with_context(|| format!("cannot read {}", self.0.display()))
    }

    fn find(&self, text: &str, part: &str) -> Result<Range<usize>> {
        let marker = format!("<!-- bench: {part} -->\n");
        let range = text.find(&marker).and_then(|at| {
            let start = at + marker.len();
            let end = start + text[start..].find("<!--")?;
            text[end..].starts_with("<!-- end -->").then_some(start..end)
        });
        range.with_context(|| format!("{} has no markers around {part}", self.0.display()))
    }
}
