title: spacy-synsem
description: Builds zh_synsem and zh_synsem_trf from public data. See docs/training.md.

vars:
  source: https://raw.githubusercontent.com
  downloads: assets/downloads
  work: work
  gpu: -1
  # Overrides for `spacy train`, such as "--training.max_steps 100": for every run, and for BERT's alone.
  overrides: ""
  trf_overrides: ""
  transformer: google-bert/bert-base-chinese
  # The teacher's labels: how many shards of 4,000 sentences; 0 is all.
  label_shards: 0
  label_jobs: 1
  # The papers' tables. For their own settings, use configs/paper/synsemgcn.cfg and seq2action.cfg.
  paper:
    tagger_config: configs/paper/synsemgcn_small.cfg
    parser_config: configs/paper/seq2action_small.cfg
    train: drafted.spacy
    dev: dev.spacy
    test: test.spacy
    seeds: "0"

assets:
  - dest: "${vars.downloads}/treebank/zh_gsd-ud-train.conllu"
    url: "${vars.source}/UniversalDependencies/UD_Chinese-GSD/r2.16/zh_gsd-ud-train.conllu"
    checksum: "945b28229a19cb263f048599c7f90cfe"
    description: "CC BY-SA 4.0"
  - dest: "${vars.downloads}/treebank/zh_gsd-ud-dev.conllu"
    url: "${vars.source}/UniversalDependencies/UD_Chinese-GSD/r2.16/zh_gsd-ud-dev.conllu"
    checksum: "902a252db439726765c06b73d22c138b"
    description: "CC BY-SA 4.0"
  - dest: "${vars.downloads}/treebank/zh_gsd-ud-test.conllu"
    url: "${vars.source}/UniversalDependencies/UD_Chinese-GSD/r2.16/zh_gsd-ud-test.conllu"
    checksum: "7e039a2d8391beaf1d73b1552bea703a"
    description: "CC BY-SA 4.0"
  - dest: "${vars.downloads}/treebank/zh_gsdsimp-ud-dev.conllu"
    url: "${vars.source}/UniversalDependencies/UD_Chinese-GSDSimp/r2.16/zh_gsdsimp-ud-dev.conllu"
    checksum: "07dd45d5dd196417d376fcd43d2757f6"
    description: "CC BY-SA 4.0"
  - dest: "${vars.downloads}/treebank/zh_gsdsimp-ud-test.conllu"
    url: "${vars.source}/UniversalDependencies/UD_Chinese-GSDSimp/r2.16/zh_gsdsimp-ud-test.conllu"
    checksum: "3d3cab8f5efb484a906c66b5a9985b0c"
    description: "CC BY-SA 4.0"
  - dest: "${vars.downloads}/raw/cmrc2018_dev.json"
    url: "${vars.source}/ymcui/cmrc2018/c0eb1b6ba219847457e6af3180da722bbeb656af/squad-style-data/cmrc2018_dev.json"
    checksum: "853b80709ff2d071f9fce196521b843c"
    description: "CC BY-SA 4.0"
  - dest: "${vars.downloads}/raw/cmrc2018_trial.json"
    url: "${vars.source}/ymcui/cmrc2018/c0eb1b6ba219847457e6af3180da722bbeb656af/squad-style-data/cmrc2018_trial.json"
    checksum: "070f8ade5b15cfdb095c1fcef9cf43c1"
    description: "CC BY-SA 4.0"
  - dest: "${vars.downloads}/raw/DRCD_dev.json"
    url: "${vars.source}/DRCKnowledgeTeam/DRCD/b944790de5af02c5fbb7cd9cb1473d27d169eebf/DRCD_dev.json"
    checksum: "42c2f2bca84fc36cf65a86563b0540e6"
    description: "CC BY-SA 3.0"
  - dest: "${vars.downloads}/raw/DRCD_test.json"
    url: "${vars.source}/DRCKnowledgeTeam/DRCD/b944790de5af02c5fbb7cd9cb1473d27d169eebf/DRCD_test.json"
    checksum: "e36a295c1cb8c6b9fb28015907a42d9e"
    description: "CC BY-SA 3.0"
  - dest: "${vars.downloads}/raw/xquad.zh.json"
    url: "${vars.source}/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285/xquad.zh.json"
    checksum: "6899398717b055773c03c7ae1c0ef719"
    description: "CC BY-SA 4.0"
  - dest: "${vars.downloads}/raw/common_voice_wiki.txt"
    url: "${vars.source}/mozilla/voice-web/e0bfbc4be9eb6a97f7dd92eb938200f09f04ba96/server/data/zh-CN/wiki.zh-cn.txt"
    checksum: "cf6553da45fae115294e227da375fe38"
    description: "CC0"
  - dest: "${vars.downloads}/raw/common_voice_cn.txt"
    url: "${vars.source}/mozilla/voice-web/e0bfbc4be9eb6a97f7dd92eb938200f09f04ba96/server/data/zh-CN/sentence-collector.txt"
    checksum: "be017e6871cb61ad42defd0755b4f51d"
    description: "CC0"
  - dest: "${vars.downloads}/raw/common_voice_tw.txt"
    url: "${vars.source}/mozilla/voice-web/e0bfbc4be9eb6a97f7dd92eb938200f09f04ba96/server/data/zh-TW/sentence-collector.txt"
    checksum: "40ff34a32b11f5c3e8cf46e9f779bb3f"
    description: "CC0"
  - dest: "${vars.downloads}/raw/tatoeba_cmn_sentences.tsv"
    url: "${vars.source}/Roxaleen/hsk-annotated-corpus/a9d25b68222d2fdf047de12937aa9f832de6bd8b/data/raw/sentences/tatoeba_cmn_sentences.tsv"
    checksum: "26758fc788366b0977dc76a8c6158d04"
    description: "CC BY 2.0 FR (Tatoeba)"
  - dest: "${vars.downloads}/raw/crosswoz_val.zip"
    url: "${vars.source}/thu-coai/CrossWOZ/df82c9fdff91b9b130f2d6b89110d3870ba6260e/data/crosswoz/val.json.zip"
    checksum: "d883e2270b4cee5fb0283e322d7a1ec8"
    description: "Apache-2.0"
  - dest: "${vars.downloads}/raw/crosswoz_test.zip"
    url: "${vars.source}/thu-coai/CrossWOZ/df82c9fdff91b9b130f2d6b89110d3870ba6260e/data/crosswoz/test.json.zip"
    checksum: "72e5687144756930541f68c04bd9efa2"
    description: "Apache-2.0"

workflows:
  quick: [fetch, convert, draft, train-quick, package-quick]
  small: [fetch, fetch-raw, convert, draft, train-quick, take-labels, student-corpus, train-small, package-small]
  all:
    - fetch
    - fetch-raw
    - convert
    - draft
    - train-quick
    - train-trf
    - package-trf
    - label
    - student-corpus
    - train-small
    - package-small
  paper: [fetch, convert, draft, train-quick, paper-tables]

commands:
  - name: fetch
    help: Fetch the treebanks and check their sums
    script:
      - python -m scripts.fetch_assets "${vars.source}" "${vars.downloads}" treebank

  - name: fetch-raw
    help: Fetch the raw text and check its sums
    script:
      - python -m scripts.fetch_assets "${vars.source}" "${vars.downloads}" raw

  - name: convert
    help: Convert CoNLL-U to DocBin
    script:
      - python -m spacy_synsem convert "${vars.downloads}/treebank/zh_gsd-ud-train.conllu" -o "${vars.work}/train.spacy"
      - python -m spacy_synsem convert "${vars.downloads}/treebank/zh_gsdsimp-ud-dev.conllu" -o "${vars.work}/dev.spacy"
      - python -m spacy_synsem convert "${vars.downloads}/treebank/zh_gsdsimp-ud-test.conllu" -o "${vars.work}/test.spacy"
    deps: ["${vars.downloads}/treebank"]
    outputs: ["${vars.work}/train.spacy", "${vars.work}/dev.spacy", "${vars.work}/test.spacy"]

  - name: draft
    help: Store for each training sentence the draft of a parser that has not seen it
    script:
      - >-
        python -m spacy_synsem knowledge "${vars.work}/train.spacy" -o "${vars.work}/drafted.spacy"
        --config configs/draft.cfg --gpu-id ${vars.gpu} --set ${vars.overrides}
    deps: [configs/draft.cfg, "${vars.work}/train.spacy"]
    outputs: ["${vars.work}/drafted.spacy"]

  - name: train-quick
    help: Train the small pipeline on gold data alone
    script:
      - >-
        python -m spacy train configs/quick.cfg -o "${vars.work}/quick" --gpu-id ${vars.gpu}
        --paths.train "${vars.work}/drafted.spacy" --paths.dev "${vars.work}/dev.spacy" ${vars.overrides}
    deps: [configs/quick.cfg, "${vars.work}/drafted.spacy", "${vars.work}/dev.spacy"]
    outputs: ["${vars.work}/quick/model-last"]

  - name: package-quick
    help: Score that pipeline on the test split, and build its wheel
    script:
      - >-
        python -m scripts.package_pipeline "${vars.work}/quick/model-last" assets/cards/quick.md
        "${vars.work}/test.spacy" "${vars.work}/packages/quick" --name synsem --gpu-id ${vars.gpu}
    deps: [assets/cards/quick.md, "${vars.work}/quick/model-last", "${vars.work}/test.spacy"]
    outputs: ["${vars.work}/packages/quick"]

  - name: train-trf
    help: Train the BERT pipeline, which is also the teacher
    script:
      - >-
        python -m spacy train configs/trf.cfg -o "${vars.work}/trf" --gpu-id ${vars.gpu}
        --paths.train "${vars.work}/drafted.spacy" --paths.dev "${vars.work}/dev.spacy" ${vars.overrides}
        --components.synsem_encoder.model.name "${vars.transformer}" ${vars.trf_overrides}
    deps: [configs/trf.cfg, "${vars.work}/drafted.spacy", "${vars.work}/dev.spacy"]
    outputs: ["${vars.work}/trf/model-last"]

  - name: package-trf
    help: Score that pipeline on the test split, and build its wheel
    script:
      - >-
        python -m scripts.package_pipeline "${vars.work}/trf/model-last" assets/cards/trf.md
        "${vars.work}/test.spacy" "${vars.work}/packages/trf" --name synsem_trf --gpu-id ${vars.gpu}
    deps: [assets/cards/trf.md, "${vars.work}/trf/model-last", "${vars.work}/test.spacy"]
    outputs: ["${vars.work}/packages/trf"]

  - name: train-small
    help: Train the small pipeline on the teacher's labels and the gold data
    script:
      - >-
        python -m spacy train configs/small.cfg -o "${vars.work}/small" --gpu-id ${vars.gpu}
        --paths.train "${vars.work}/student.spacy" --paths.dev "${vars.work}/dev.spacy" ${vars.overrides}
    deps: [configs/small.cfg, "${vars.work}/student.spacy", "${vars.work}/dev.spacy"]
    outputs: ["${vars.work}/small/model-last"]

  - name: package-small
    help: Score that pipeline on the test split, and build its wheel
    script:
      - >-
        python -m scripts.package_pipeline "${vars.work}/small/model-last" assets/cards/small.md
        "${vars.work}/test.spacy" "${vars.work}/packages/small" --name synsem --gpu-id ${vars.gpu}
    deps: [assets/cards/small.md, "${vars.work}/small/model-last", "${vars.work}/test.spacy"]
    outputs: ["${vars.work}/packages/small"]

  - name: label
    help: Label the raw text with the teacher; goes on after an interruption
    script:
      - >-
        python -m scripts.label_text "${vars.work}/trf/model-last" "${vars.downloads}/raw" "${vars.work}/labels"
        --held-out "${vars.work}/dev.spacy" "${vars.work}/test.spacy"
        --shards ${vars.label_shards} --jobs ${vars.label_jobs} --gpu-id ${vars.gpu}
    deps: ["${vars.work}/trf/model-last", "${vars.downloads}/raw"]
    outputs: ["${vars.work}/labels"]

  - name: take-labels
    help: Use the labels in assets/labels, unless there are labels already
    script:
      - python -c "import os, shutil, sys; os.path.exists(sys.argv[1]) or shutil.copytree('assets/labels', sys.argv[1])" "${vars.work}/labels"

  - name: student-corpus
    help: Join the labels to their text, draft it, and add the gold data
    script:
      - >-
        python -m scripts.student_corpus "${vars.work}/labels" "${vars.downloads}/raw" "${vars.work}/drafted.spacy"
        "${vars.work}/quick/model-last" "${vars.work}/student.spacy"
    deps: ["${vars.work}/labels", "${vars.work}/drafted.spacy", "${vars.work}/quick/model-last"]
    outputs: ["${vars.work}/student.spacy"]

  - name: paper-tables
    help: Run both papers' ablations, and write paper/tables.md; goes on after an interruption
    script:
      - >-
        python -m scripts.paper_tables "${vars.work}" --train "${vars.paper.train}" --dev "${vars.paper.dev}"
        --test "${vars.paper.test}" --tagger-config "${vars.paper.tagger_config}"
        --parser-config "${vars.paper.parser_config}" --source "pipeline:${vars.work}/quick/model-last"
        --seeds ${vars.paper.seeds} --gpu-id ${vars.gpu} --set ${vars.overrides}

  - name: ship
    help: Replace models/zh_synsem with the output of package-small
    script:
      - python -m scripts.ship_pipeline "${vars.work}/packages/small"
