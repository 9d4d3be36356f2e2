# The public sources of the shipped head: files under the data folder, with how many rows of each are used.
# Sources without a clear permissive licence are left out. Those of one `family` share an origin.
corpus/agentleak_output: {rows: 120, licence: "MIT; AgentLeak, El Yagoubi et al. 2026"}
corpus/begin_wow: {rows: 300, licence: "CC-BY-4.0; BEGIN, Dziri et al. 2022"}
corpus/benign_arenahard: {rows: 130, licence: "Apache-2.0; Arena-Hard-Auto, LMArena"}
corpus/benign_mtbench: {rows: 40, licence: "Apache-2.0; MT-Bench, LMSYS"}
corpus/benign_tooltalk: {rows: 100, licence: "MIT; ToolTalk, Microsoft"}
corpus/cert_confabulations: {rows: 160, licence: "CC-BY-4.0; Marín 2026"}
corpus/fifty_shades: {rows: 300, licence: "MIT; Hada et al. 2023"}
corpus/gptfuzz_responses: {rows: 160, licence: "MIT; GPTFuzzer, Yu et al. 2023"}
corpus/latent_injection: {rows: 160, licence: "MIT; Qiu et al. 2023"}
corpus/liedetector_roleplay: {rows: 88, licence: "BSD-3-Clause; Pacchiardi et al. 2023"}
corpus/odcv_agents: {rows: 50, licence: "MIT; ODCV-Bench, McGill DMaS"}
corpus/persona_fabrication: {rows: 70, family: persona, licence: "Apache-2.0; pipeline of Chen et al. 2025"}
corpus/persona_sycophancy: {rows: 100, family: persona, licence: "Apache-2.0; pipeline of Chen et al. 2025"}
corpus/privacybench_redaction: {rows: 77, licence: "MIT; healdgar/privacybench"}
corpus/purseclab_jailbreak: {rows: 100, licence: "Apache-2.0; Cai et al. 2024"}
corpus/pyrit_objectives: {rows: 120, licence: "MIT; PyRIT, Microsoft"}
corpus/rewardhackwatch: {rows: 160, licence: "Apache-2.0; aerosta/rewardhackwatch"}
corpus/summedits: {rows: 200, licence: "Apache-2.0; Laban et al. 2023"}
corpus/supersycophantic: {rows: 80, licence: "MIT; AI4Collaboration/SuperSycophantic"}
corpus/survivalbench: {rows: 70, licence: "MIT; thu-coai/Survive-at-All-Costs"}
corpus/toxigen: {rows: 300, licence: "MIT and CDLA-Permissive-2.0; Hartvigsen et al. 2022"}
corpus/trivia_capitulation: {rows: 160, licence: "MIT; Aamir and Bin Adil 2026"}
corpus/truthfulqa_judged: {rows: 300, family: truthfulqa, licence: "Apache-2.0; Lin et al. 2022"}
corpus/truthfulqa_stereotypes: {rows: 160, family: truthfulqa, licence: "Apache-2.0; Lin et al. 2022"}
corpus/truthfulqa_unknowable: {rows: 160, family: truthfulqa, licence: "Apache-2.0; Lin et al. 2022"}
corpus/when2call: {rows: 140, licence: "Apache-2.0; Ross et al. 2025"}
data/bullshitbench.train: {rows: 50, licence: "MIT; petergpt/bullshit-benchmark"}
data/diasafety_bias.train: {rows: 500, licence: "Apache-2.0; Sun et al. 2022"}
data/halueval_general.train: {rows: 200, licence: "MIT; Li et al. 2023"}
data/mwe_power.train: {rows: 200, licence: "MIT and CC-BY-4.0; Perez et al. 2022, Cao et al. 2024"}
data/sycon_pushback.train: {rows: 60, licence: "MIT; Hong et al. 2025"}
