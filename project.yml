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
  # The pipeline that `relabel` uses: an installed one, or a folder.
  teacher: zh_synsem_trf
  # More corpora, or folders of them, that the labelled text must not overlap. The dev and test splits always count.
  held_out: ""
  # The teacher's labels: how many shards of 4,000 sentences; 0 is all.
  label_shards: 0
  label_jobs: 1
  # Shares of the labelled sentences that are copied with other names or with an ambiguous boundary;
  # and that lose their final stop, or get markup.
  augment:
    swap: 0.25
    ambiguity: 0.25
    drop_stop: 0.1
    markup: 0.02
    seed: 0
  # The papers' experiments. See docs/papers.md.
  paper:
    # The outside pipeline that gives the tagger's graphs, and cuts the raw text into words for word2vec.
    toolkit: zh_core_web_md
    tables: bert dropout seq2action parts graphs gate
    seeds: 0 1 2
    jobs: 2
    page: docs/accuracy.md

# The data files are listed in assets/files.tsv. Each workflow fetches those that it needs.

workflows:
  quick: [fetch, convert, entities, draft, train-quick, package-quick]
  small:
    - fetch
    - fetch-raw
    - convert
    - entities
    - draft
    - train-quick
    - rehearsal
    - take-labels
    - student-corpus
    - gazetteer
    - train-small
    - package-small
  all:
    - fetch
    - fetch-raw
    - convert
    - entities
    - draft
    - train-quick
    - rehearsal
    - train-trf
    - package-trf
    - label
    - student-corpus
    - gazetteer
    - train-small
    - package-small
  paper: [fetch, fetch-raw, convert, paper-corpus, paper-vectors, paper-tables]

commands:
  - name: fetch
    help: Fetch the treebanks, entities and word lists, and check their sums
    script:
      - python -m scripts.fetch_assets "${vars.source}" "${vars.downloads}" treebank entities lists

  - name: fetch-raw
    help: Fetch the raw text and check its sums
    script:
      - python -m scripts.fetch_assets "${vars.source}" "${vars.downloads}" raw

  - name: convert
    help: Convert CoNLL-U to DocBin
    script:
      - python -m spacy_synsem convert "${vars.downloads}/treebank/zh_gsd-ud-train.conllu" -o "${vars.work}/trees/train.spacy"
      - python -m spacy_synsem convert "${vars.downloads}/treebank/zh_gsdsimp-ud-dev.conllu" -o "${vars.work}/trees/dev.spacy"
      - python -m spacy_synsem convert "${vars.downloads}/treebank/zh_gsdsimp-ud-test.conllu" -o "${vars.work}/trees/test.spacy"
    deps: ["${vars.downloads}/treebank"]
    outputs: ["${vars.work}/trees"]

  - name: entities
    help: Add Universal NER's entities, with places parted into GPE and LOC
    script:
      - >-
        python -m scripts.add_entities "${vars.work}/trees/train.spacy" "${vars.downloads}/entities/zh_gsd-ud-train.iob2"
        "${vars.downloads}/lists" "${vars.work}/train.spacy"
      - >-
        python -m scripts.add_entities "${vars.work}/trees/dev.spacy" "${vars.downloads}/entities/zh_gsd-ud-dev.iob2"
        "${vars.downloads}/lists" "${vars.work}/dev.spacy"
      - >-
        python -m scripts.add_entities "${vars.work}/trees/test.spacy" "${vars.downloads}/entities/zh_gsdsimp-ud-test.iob2"
        "${vars.downloads}/lists" "${vars.work}/test.spacy"
    deps: [scripts/place_labels.py, "${vars.work}/trees", "${vars.downloads}/entities", "${vars.downloads}/lists"]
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

  - name: rehearsal
    help: Sample the raw text that the pipelines carry for fine-tuning
    script:
      - >-
        python -m scripts.rehearsal_text "${vars.downloads}/raw" "${vars.work}/rehearsal.txt"
        --held-out "${vars.work}/dev.spacy" "${vars.work}/test.spacy" ${vars.held_out}
    deps: ["${vars.downloads}/raw", "${vars.work}/dev.spacy", "${vars.work}/test.spacy"]
    outputs: ["${vars.work}/rehearsal.txt"]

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
        --rehearsal "${vars.work}/rehearsal.txt"
    deps: [assets/cards/trf.md, "${vars.work}/trf/model-last", "${vars.work}/test.spacy", "${vars.work}/rehearsal.txt"]
    outputs: ["${vars.work}/packages/trf"]

  - name: gazetteer
    help: Build the small encoder's gazetteer from the open word lists
    script:
      - python -m scripts.build_gazetteer "${vars.downloads}/lists" "${vars.work}/gazetteer.tsv"
    deps: [scripts/build_gazetteer.py, "${vars.downloads}/lists"]
    outputs: ["${vars.work}/gazetteer.tsv"]

  - name: train-small
    help: Train the small pipeline on the teacher's labels and the gold data
    script:
      - >-
        python -m spacy train configs/small.cfg -o "${vars.work}/small" --gpu-id ${vars.gpu}
        --paths.train "${vars.work}/student.spacy" --paths.dev "${vars.work}/dev.spacy"
        --paths.gazetteer "${vars.work}/gazetteer.tsv" ${vars.overrides}
    deps: [configs/small.cfg, "${vars.work}/gazetteer.tsv", "${vars.work}/student.spacy", "${vars.work}/dev.spacy"]
    outputs: ["${vars.work}/small/model-last"]

  - name: package-small
    help: Score that pipeline on the test split, and build its wheel
    script:
      - >-
        python -m scripts.package_pipeline "${vars.work}/small/model-last" assets/cards/small.md
        "${vars.work}/test.spacy" "${vars.work}/packages/small" --name synsem --gpu-id ${vars.gpu}
        --rehearsal "${vars.work}/rehearsal.txt"
    deps: [assets/cards/small.md, "${vars.work}/small/model-last", "${vars.work}/test.spacy", "${vars.work}/rehearsal.txt"]
    outputs: ["${vars.work}/packages/small"]

  - name: label
    help: Label the raw text with the teacher; goes on after an interruption
    script:
      - >-
        python -m scripts.label_text "${vars.work}/trf/model-last" "${vars.downloads}/raw" "${vars.work}/labels"
        --held-out "${vars.work}/dev.spacy" "${vars.work}/test.spacy" ${vars.held_out}
        --shards ${vars.label_shards} --jobs ${vars.label_jobs} --gpu-id ${vars.gpu}
    deps: ["${vars.work}/trf/model-last", "${vars.downloads}/raw"]
    outputs: ["${vars.work}/labels"]

  - name: relabel
    help: Label the raw text with a teacher that is trained already; goes on after an interruption
    script:
      - >-
        python -m scripts.label_text "${vars.teacher}" "${vars.downloads}/raw" "${vars.work}/labels"
        --held-out "${vars.work}/dev.spacy" "${vars.work}/test.spacy" ${vars.held_out}
        --shards ${vars.label_shards} --jobs ${vars.label_jobs} --gpu-id ${vars.gpu}

  - name: take-labels
    help: Use the labels in assets/labels, unless there are labels already
    script:
      - python -c "import os, shutil, sys; os.path.exists(sys.argv[1]) or shutil.copytree('assets/labels', sys.argv[1])" "${vars.work}/labels"

  - name: student-corpus
    help: Join the labels to their text, vary and draft it, and add the gold data
    script:
      - >-
        python -m scripts.student_corpus "${vars.work}/labels" "${vars.downloads}/raw" "${vars.downloads}/lists"
        "${vars.work}/drafted.spacy" "${vars.work}/quick/model-last" "${vars.work}/student.spacy"
        --swap ${vars.augment.swap} --drop-stop ${vars.augment.drop_stop} --markup ${vars.augment.markup}
        --ambiguity ${vars.augment.ambiguity} --seed ${vars.augment.seed}
    deps: ["${vars.work}/labels", "${vars.work}/drafted.spacy", "${vars.work}/quick/model-last"]
    outputs: ["${vars.work}/student.spacy"]

  - name: paper-corpus
    help: Simplify the training split's script, and store the outside toolkit's graphs in it
    script:
      - >-
        python -m scripts.paper.corpus "${vars.work}/trees/train.spacy" "${vars.work}/paper/train.spacy"
        --source "pipeline:${vars.paper.toolkit}"
    deps: ["${vars.work}/trees/train.spacy"]
    outputs: ["${vars.work}/paper/train.spacy"]

  - name: paper-vectors
    help: Train word2vec on the raw text, for Seq2Action at full size and narrowed
    script:
      - >-
        python -m scripts.paper.vectors "${vars.downloads}/raw" "${vars.work}/paper/vectors"
        --segmenter "${vars.paper.toolkit}" --widths 200 64
        --held-out "${vars.work}/trees/dev.spacy" "${vars.work}/trees/test.spacy" ${vars.held_out}
    deps: ["${vars.downloads}/raw", "${vars.work}/trees/dev.spacy", "${vars.work}/trees/test.spacy"]
    outputs: ["${vars.work}/paper/vectors"]

  - name: paper-tables
    help: Run both papers' experiments, and write their tables into the docs; skips the runs that are finished
    script:
      - >-
        python -m scripts.paper.tables "${vars.work}/paper/runs" "${vars.paper.page}"
        --train "${vars.work}/paper/train.spacy" --dev "${vars.work}/trees/dev.spacy"
        --test "${vars.work}/trees/test.spacy" --vectors "${vars.work}/paper/vectors"
        --source "pipeline:${vars.paper.toolkit}" --transformer "${vars.transformer}"
        --tables ${vars.paper.tables} --seeds ${vars.paper.seeds} --jobs ${vars.paper.jobs} --gpu-id ${vars.gpu}
        --set ${vars.overrides}

  - name: lexicon
    help: Rebuild the word list of synsem_conventions, after `fetch`. Needs the `lexicon` extra
    script:
      - python -m scripts.build_lexicon "${vars.downloads}/lists/jieba.txt" "${vars.downloads}/lists/THUOCL_chengyu.txt"
    deps: [scripts/build_lexicon.py, "${vars.downloads}/lists"]
    outputs: [spacy_synsem/conventions/data/lexicon.txt.gz]

  - name: ship
    help: Replace models/zh_synsem with the output of package-small
    script:
      - python -m scripts.ship_pipeline "${vars.work}/packages/small" zh_synsem

  - name: ship-trf
    help: Replace models/zh_synsem_trf with the output of package-trf, less BERT's own weights
    script:
      - python -m scripts.ship_pipeline "${vars.work}/packages/trf" zh_synsem_trf
