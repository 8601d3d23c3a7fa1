title: spacy-absa
description: >-
  Training and measuring the models. Data comes from the pinned public URLs below, or from the
  mirror folder named in the environment variable SPACY_ABSA_DATA.

vars:
  config: configs/default.cfg
  processes: 1

directories: [assets, work]

workflows:
  train: [fetch, convert, fit, evaluate]
  bundle: [fetch-pool, parse-pool, train-teacher, label-pool, train-student, score-bundled]
  ablation: [fetch-pool, compare-distances]
  reproduce: [fetch-methods, run-methods, tabulate-methods]

commands:
  - name: fetch
    help: Download SemEval-2014 and verify its checksums
    script:
      - python -m scripts.fetch semeval14

  - name: convert
    help: Hold out a dev split and parse once
    script:
      - python -m scripts.semeval convert
    deps: [assets/data/semeval14, scripts/datasets.py]
    outputs: [work/semeval/train.spacy, work/semeval/dev.spacy]

  - name: fit
    help: Train, on a GPU if there is one, and export the best checkpoint to int8
    script:
      - python -m scripts.semeval fit ${vars.config}
    deps: ["${vars.config}", work/semeval/train.spacy, work/semeval/dev.spacy]
    outputs: [work/semeval/model]

  - name: evaluate
    help: Score the exported pipeline on the test sets
    script:
      - python -m scripts.semeval evaluate

  - name: fetch-pool
    help: Download and verify all data behind the bundled model
    script:
      - >-
        python -m scripts.fetch semeval14 semeval15 semeval16 mams aste-v2 arts acos memd dmaste
        oats opener-en tsa-md unlabelled

  - name: parse-pool
    help: Clean, augment and parse the labelled sets
    script:
      - python -m scripts.bundle corpora --processes ${vars.processes}

  - name: train-teacher
    help: Train configs/accurate.cfg on the pooled sets, into work/bundle/teacher
    script:
      - python -m scripts.bundle teacher 2000

  - name: label-pool
    help: Have the teacher label the pooled sets and a share of the unlabelled reviews
    script:
      - python -m scripts.bundle pool 0.3 --processes ${vars.processes}
      - python -m scripts.bundle label --processes ${vars.processes}

  - name: train-student
    help: Train the bundled model on those labels and write spacy_absa/bundled/en.zip
    script:
      - python -m scripts.bundle student 2 --feed-forward 768
      - python -m scripts.bundle finish

  - name: score-bundled
    help: Score the bundled model on every test set, and on dev
    script:
      - python -m scripts.scores test benchmarks/results/bundled.json
      - python -m scripts.scores dev benchmarks/results/dev.json

  - name: compare-distances
    help: Train the default network with tree and with linear distance, three seeds each
    script:
      - python -m scripts.ablation convert
      - python -m scripts.ablation run tree 0 1 2
      - python -m scripts.ablation run linear 0 1 2
      - python -m scripts.ablation summarise

  - name: fetch-methods
    help: Download and verify the data that the published methods are measured on
    script:
      - python -m scripts.fetch semeval14 twitter-acl14 span-absa rncrf-opinions

  - name: run-methods
    help: Train and score each published method, skipping the runs that already have a result
    script:
      - python -m scripts.reproduce run --processes ${vars.processes}

  - name: tabulate-methods
    help: Write the tables of docs/methods.md from the results
    script:
      - python -m scripts.reproduce tabulate

# The unlabelled reviews are cleaned extracts without a public URL; see docs/model-card.md.
assets:
  - dest: assets/data/semeval14/Laptop_Train_v2.xml
    url: https://raw.githubusercontent.com/howardhsu/ABSA_preprocessing/2e62b4664e8c8dfa67191906cdf83642b6009c84/dataset/SemEval/14/laptop/Laptop_Train_v2.xml
    checksum: "caa69466ecf7b52321b056d1ebbfa726"
  - dest: assets/data/semeval14/Laptops_Test_Gold.xml
    url: https://raw.githubusercontent.com/howardhsu/ABSA_preprocessing/2e62b4664e8c8dfa67191906cdf83642b6009c84/dataset/SemEval/14/laptop/Laptops_Test_Gold.xml
    checksum: "dc2317ed5d4316555a66094aa9e4614b"
  - dest: assets/data/semeval14/Restaurants_Test_Gold.xml
    url: https://raw.githubusercontent.com/howardhsu/ABSA_preprocessing/2e62b4664e8c8dfa67191906cdf83642b6009c84/dataset/SemEval/14/rest/Restaurants_Test_Gold.xml
    checksum: "fd54bef11744ea164ec09df63eff0734"
  - dest: assets/data/semeval14/Restaurants_Train_v2.xml
    url: https://raw.githubusercontent.com/howardhsu/ABSA_preprocessing/2e62b4664e8c8dfa67191906cdf83642b6009c84/dataset/SemEval/14/rest/Restaurants_Train_v2.xml
    checksum: "3ff69b7e88170c37f3bed0434048c1e3"
  - dest: assets/data/acos/Laptop-ACOS/laptop_quad_dev.tsv
    url: https://raw.githubusercontent.com/NUSTM/ACOS/45d179a3dcc6a3dedd848d81b16f2552454805fe/data/Laptop-ACOS/laptop_quad_dev.tsv
    checksum: "0d39fade2fd22da991fb8c807d6725fe"
    extra: true
  - dest: assets/data/acos/Laptop-ACOS/laptop_quad_test.tsv
    url: https://raw.githubusercontent.com/NUSTM/ACOS/45d179a3dcc6a3dedd848d81b16f2552454805fe/data/Laptop-ACOS/laptop_quad_test.tsv
    checksum: "3193c291feec9e3eb1e48e099e4fd765"
    extra: true
  - dest: assets/data/acos/Laptop-ACOS/laptop_quad_train.tsv
    url: https://raw.githubusercontent.com/NUSTM/ACOS/45d179a3dcc6a3dedd848d81b16f2552454805fe/data/Laptop-ACOS/laptop_quad_train.tsv
    checksum: "1e9a852c85cfb6b17e3e64c086196e8e"
    extra: true
  - dest: assets/data/arts/laptop_test_enriched.json
    url: https://raw.githubusercontent.com/zhijing-jin/ARTS_TestSet/bb725433ec49a89cfed221e8b0b72a6a1053282a/data/arts_testset/laptop_test_enriched.json
    checksum: "11ba110d8186dd5384c5a4c5d4e4e9c6"
    extra: true
  - dest: assets/data/arts/rest_test_enriched.json
    url: https://raw.githubusercontent.com/zhijing-jin/ARTS_TestSet/bb725433ec49a89cfed221e8b0b72a6a1053282a/data/arts_testset/rest_test_enriched.json
    checksum: "50a50f8369e11439e763fe5ad4abbc05"
    extra: true
  - dest: assets/data/aste-v2/14lap/dev_triplets.txt
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/14lap/dev_triplets.txt
    checksum: "d6a49af1df010088ce4dfdd7dc132af9"
    extra: true
  - dest: assets/data/aste-v2/14lap/test_triplets.txt
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/14lap/test_triplets.txt
    checksum: "481cf1f351765f7a532faebe489bcb57"
    extra: true
  - dest: assets/data/aste-v2/14lap/train_triplets.txt
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/14lap/train_triplets.txt
    checksum: "52cd030c5d4304d3332ea7938aeab476"
    extra: true
  - dest: assets/data/aste-v2/14res/dev_triplets.txt
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/14res/dev_triplets.txt
    checksum: "0b64dd4118e27f66468c4ec35b5485e2"
    extra: true
  - dest: assets/data/aste-v2/14res/test_triplets.txt
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/14res/test_triplets.txt
    checksum: "aa6cce632a30ca7bb1c1810326bb66e5"
    extra: true
  - dest: assets/data/aste-v2/14res/train_triplets.txt
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/14res/train_triplets.txt
    checksum: "8720c43a038c8ee68de817b4a440df54"
    extra: true
  - dest: assets/data/aste-v2/16res/dev_triplets.txt
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/16res/dev_triplets.txt
    checksum: "31e36d786b4aa0815ab20eb873207b25"
    extra: true
  - dest: assets/data/aste-v2/16res/test_triplets.txt
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/16res/test_triplets.txt
    checksum: "4ee231d7a38ba19566ae537f11895e47"
    extra: true
  - dest: assets/data/aste-v2/16res/train_triplets.txt
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/16res/train_triplets.txt
    checksum: "31f2c150d69d18dd87e9f1943d50b7c0"
    extra: true
  - dest: assets/data/dmaste/beauty/dev.txt
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/beauty/dev.txt
    checksum: "13184bd5a1912620d09665cad43d7f34"
    extra: true
  - dest: assets/data/dmaste/beauty/test.txt
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/beauty/test.txt
    checksum: "99ecc60ce6f780844d95456042221bed"
    extra: true
  - dest: assets/data/dmaste/beauty/train.txt
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/beauty/train.txt
    checksum: "cd0f85a10d0431d3c8c543c9d8763655"
    extra: true
  - dest: assets/data/dmaste/book/dev.txt
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/book/dev.txt
    checksum: "fde615d428469b98368d6721f3a19a5f"
    extra: true
  - dest: assets/data/dmaste/book/test.txt
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/book/test.txt
    checksum: "29e7eebe41bb607584fda608abe5f484"
    extra: true
  - dest: assets/data/dmaste/electronics/dev.txt
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/electronics/dev.txt
    checksum: "01b1a976947955326260ce2f4a339d0f"
    extra: true
  - dest: assets/data/dmaste/electronics/test.txt
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/electronics/test.txt
    checksum: "074401946efcc4e71c38bdb891995ed2"
    extra: true
  - dest: assets/data/dmaste/electronics/train.txt
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/electronics/train.txt
    checksum: "21bd620d6ed67601df57fd08b1604a52"
    extra: true
  - dest: assets/data/dmaste/fashion/dev.txt
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/fashion/dev.txt
    checksum: "de47ba73f330a9f16731da0576cd657a"
    extra: true
  - dest: assets/data/dmaste/fashion/test.txt
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/fashion/test.txt
    checksum: "17a1b080ccd92def0295f63966eb2ecb"
    extra: true
  - dest: assets/data/dmaste/fashion/train.txt
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/fashion/train.txt
    checksum: "386c3046ef9192ef31c84f2daca6bf96"
    extra: true
  - dest: assets/data/dmaste/grocery/dev.txt
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/grocery/dev.txt
    checksum: "7f9a054d617846660971819890adbcab"
    extra: true
  - dest: assets/data/dmaste/grocery/test.txt
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/grocery/test.txt
    checksum: "1e1551cb090ec242b8e06f5315cf9062"
    extra: true
  - dest: assets/data/dmaste/home/dev.txt
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/home/dev.txt
    checksum: "258fb0d32eb327222f5306d14892fb68"
    extra: true
  - dest: assets/data/dmaste/home/test.txt
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/home/test.txt
    checksum: "18e1b885313248de1928744d9bd59968"
    extra: true
  - dest: assets/data/dmaste/home/train.txt
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/home/train.txt
    checksum: "df9b7ef18d85226dbd5462824cdf095e"
    extra: true
  - dest: assets/data/mams/MAMS-ATSA/test.xml
    url: https://raw.githubusercontent.com/siat-nlp/MAMS-for-ABSA/cddcdb0f423b3fdb2c76b70744737abed3a00d17/data/MAMS-ATSA/raw/test.xml
    checksum: "abf06fbe3cb761ccee2c571bbaed7183"
    extra: true
  - dest: assets/data/mams/MAMS-ATSA/train.xml
    url: https://raw.githubusercontent.com/siat-nlp/MAMS-for-ABSA/cddcdb0f423b3fdb2c76b70744737abed3a00d17/data/MAMS-ATSA/raw/train.xml
    checksum: "75ae4828f8826beb099a1fe5fc75fa59"
    extra: true
  - dest: assets/data/mams/MAMS-ATSA/val.xml
    url: https://raw.githubusercontent.com/siat-nlp/MAMS-for-ABSA/cddcdb0f423b3fdb2c76b70744737abed3a00d17/data/MAMS-ATSA/raw/val.xml
    checksum: "f14f3d11e80c4d139a5e8654812f8836"
    extra: true
  - dest: assets/data/memd/Books/Dev.json
    url: https://raw.githubusercontent.com/NUSTM/MEMD-ABSA/34dd1d96d716e076c6b3ac5cea35505a726155ba/MEMD_ABSA_Dataset/Books/Dev.json
    checksum: "5981b1e3d6642543b30d3d88fcd8666f"
    extra: true
  - dest: assets/data/memd/Books/Test.json
    url: https://raw.githubusercontent.com/NUSTM/MEMD-ABSA/34dd1d96d716e076c6b3ac5cea35505a726155ba/MEMD_ABSA_Dataset/Books/Test.json
    checksum: "9064ce59ba9a9a984f0f4a28a866c855"
    extra: true
  - dest: assets/data/memd/Books/Train.json
    url: https://raw.githubusercontent.com/NUSTM/MEMD-ABSA/34dd1d96d716e076c6b3ac5cea35505a726155ba/MEMD_ABSA_Dataset/Books/Train.json
    checksum: "164a03d78ce1700dabeb2df45a2f5a3b"
    extra: true
  - dest: assets/data/memd/Clothing/Dev.json
    url: https://raw.githubusercontent.com/NUSTM/MEMD-ABSA/34dd1d96d716e076c6b3ac5cea35505a726155ba/MEMD_ABSA_Dataset/Clothing/Dev.json
    checksum: "8f95f68cdaba954df3e2fe8107feb919"
    extra: true
  - dest: assets/data/memd/Clothing/Test.json
    url: https://raw.githubusercontent.com/NUSTM/MEMD-ABSA/34dd1d96d716e076c6b3ac5cea35505a726155ba/MEMD_ABSA_Dataset/Clothing/Test.json
    checksum: "dbcbe2b368bea71cf29a6b30b63a88e7"
    extra: true
  - dest: assets/data/memd/Clothing/Train.json
    url: https://raw.githubusercontent.com/NUSTM/MEMD-ABSA/34dd1d96d716e076c6b3ac5cea35505a726155ba/MEMD_ABSA_Dataset/Clothing/Train.json
    checksum: "8fac8940f26358b3434f505ce45807cd"
    extra: true
  - dest: assets/data/memd/Hotel/Dev.json
    url: https://raw.githubusercontent.com/NUSTM/MEMD-ABSA/34dd1d96d716e076c6b3ac5cea35505a726155ba/MEMD_ABSA_Dataset/Hotel/Dev.json
    checksum: "adbeb7ca23f9cc1a939d88936c594229"
    extra: true
  - dest: assets/data/memd/Hotel/Test.json
    url: https://raw.githubusercontent.com/NUSTM/MEMD-ABSA/34dd1d96d716e076c6b3ac5cea35505a726155ba/MEMD_ABSA_Dataset/Hotel/Test.json
    checksum: "4e7e24db5083b0006ee1dfe1fadb91cb"
    extra: true
  - dest: assets/data/memd/Hotel/Train.json
    url: https://raw.githubusercontent.com/NUSTM/MEMD-ABSA/34dd1d96d716e076c6b3ac5cea35505a726155ba/MEMD_ABSA_Dataset/Hotel/Train.json
    checksum: "0e1699de1d3018386842feac92ed3bb9"
    extra: true
  - dest: assets/data/memd/Restaurant/Dev.json
    url: https://raw.githubusercontent.com/NUSTM/MEMD-ABSA/34dd1d96d716e076c6b3ac5cea35505a726155ba/MEMD_ABSA_Dataset/Restaurant/Dev.json
    checksum: "bd11a88417b1a145045fd5b1a5a0af30"
    extra: true
  - dest: assets/data/memd/Restaurant/Test.json
    url: https://raw.githubusercontent.com/NUSTM/MEMD-ABSA/34dd1d96d716e076c6b3ac5cea35505a726155ba/MEMD_ABSA_Dataset/Restaurant/Test.json
    checksum: "53d9ce13f485eb84f75adcb67e268ae0"
    extra: true
  - dest: assets/data/memd/Restaurant/Train.json
    url: https://raw.githubusercontent.com/NUSTM/MEMD-ABSA/34dd1d96d716e076c6b3ac5cea35505a726155ba/MEMD_ABSA_Dataset/Restaurant/Train.json
    checksum: "7586569c2c5e780dd59c6f5a2af32757"
    extra: true
  - dest: assets/data/oats/hotels/Hotels_corr.xml
    url: https://raw.githubusercontent.com/RiTUAL-UH/OATS-ABSA/2089631462f06fc0d0ac07186fa65236e19784ce/data/hotels/quads/Hotels_corr.xml
    checksum: "533e56aa07d3977ba08796d6a8f54359"
    extra: true
  - dest: assets/data/opener-en/dev.json
    url: https://raw.githubusercontent.com/jerbarnes/semeval22_structured_sentiment/aa65f2c9fd65a1b7f31b96878da8912b8ff3f67c/data/opener_en/dev.json
    checksum: "645e6f801b1fb8c6f9bdab816983b2e3"
    extra: true
  - dest: assets/data/opener-en/train.json
    url: https://raw.githubusercontent.com/jerbarnes/semeval22_structured_sentiment/aa65f2c9fd65a1b7f31b96878da8912b8ff3f67c/data/opener_en/train.json
    checksum: "22d6b09566b5ebc0516ae31106f07fdd"
    extra: true
  - dest: assets/data/rncrf-opinions/test_laptop
    url: https://raw.githubusercontent.com/happywwy/Recursive-Neural-Conditional-Random-Field/be393fa6182bbf749b276d257410f908269dd71b/data/test_laptop
    checksum: "fbc5b655620eaf9ffed3f7e7cee61a65"
    extra: true
  - dest: assets/data/rncrf-opinions/test_restaurant
    url: https://raw.githubusercontent.com/happywwy/Recursive-Neural-Conditional-Random-Field/be393fa6182bbf749b276d257410f908269dd71b/data/test_restaurant
    checksum: "acaa406d37c8077c22993df025ca9c3a"
    extra: true
  - dest: assets/data/rncrf-opinions/train_laptop
    url: https://raw.githubusercontent.com/happywwy/Recursive-Neural-Conditional-Random-Field/be393fa6182bbf749b276d257410f908269dd71b/data/train_laptop
    checksum: "38ac0af99b924a5592b9adfbc49ddc8b"
    extra: true
  - dest: assets/data/rncrf-opinions/train_restaurant_updated
    url: https://raw.githubusercontent.com/happywwy/Recursive-Neural-Conditional-Random-Field/be393fa6182bbf749b276d257410f908269dd71b/data/train_restaurant_updated
    checksum: "aa46c6851506002a58373a76108917d4"
    extra: true
  - dest: assets/data/semeval15/ABSA15_Hotels_Test.xml
    url: https://raw.githubusercontent.com/davidsbatista/Aspect-Based-Sentiment-Analysis/1d9c8ec1131993d924e96676fa212db6b53cb870/datasets/ABSA-SemEval2015/ABSA15_Hotels_Test.xml
    checksum: "d992721146acebdab234d79b22cacb85"
    extra: true
  - dest: assets/data/semeval16/ABSA16_Restaurants_Train_SB1_v2.xml
    url: https://raw.githubusercontent.com/howardhsu/ABSA_preprocessing/2e62b4664e8c8dfa67191906cdf83642b6009c84/dataset/SemEval/16/rest/ABSA16_Restaurants_Train_SB1_v2.xml
    checksum: "4594cfd2cd2f9bffa231e558f518e2fd"
    extra: true
  - dest: assets/data/semeval16/EN_REST_SB1_TEST.xml.gold
    url: https://raw.githubusercontent.com/howardhsu/ABSA_preprocessing/2e62b4664e8c8dfa67191906cdf83642b6009c84/dataset/SemEval/16/rest/EN_REST_SB1_TEST.xml.gold
    checksum: "6a31ce1b5920ec4d9cb295e411771c29"
    extra: true
  - dest: assets/data/span-absa/rest_total_test.txt
    url: https://raw.githubusercontent.com/cwei01/HI-ASA/af99acc82a1ede3f0f443c2a2cd0e49279745fa9/data/absa/rest_total_test.txt
    checksum: "653a4ea2489365df7b3878254f1139df"
    extra: true
  - dest: assets/data/span-absa/rest_total_train.txt
    url: https://raw.githubusercontent.com/cwei01/HI-ASA/af99acc82a1ede3f0f443c2a2cd0e49279745fa9/data/absa/rest_total_train.txt
    checksum: "d7b68d58b2a57c805f0074e06cc2d523"
    extra: true
  - dest: assets/data/span-absa/twitter1_test.txt
    url: https://raw.githubusercontent.com/cwei01/HI-ASA/af99acc82a1ede3f0f443c2a2cd0e49279745fa9/data/absa/twitter1_test.txt
    checksum: "e30c1f7bb821bffe2434e5179e0fe78c"
    extra: true
  - dest: assets/data/span-absa/twitter1_train.txt
    url: https://raw.githubusercontent.com/cwei01/HI-ASA/af99acc82a1ede3f0f443c2a2cd0e49279745fa9/data/absa/twitter1_train.txt
    checksum: "cda0e486cad2f7bd0f184cd17d87e781"
    extra: true
  - dest: assets/data/tsa-md/TSA-MD.dev.json
    url: https://raw.githubusercontent.com/IBM/yaso-tsa/7c83da107496392d1c3ebc887dbf072588f0441a/TSA-MD/TSA-MD.dev.json
    checksum: "55053b31876bab37ef6343ae4f77355f"
    extra: true
  - dest: assets/data/tsa-md/TSA-MD.train.json
    url: https://raw.githubusercontent.com/IBM/yaso-tsa/7c83da107496392d1c3ebc887dbf072588f0441a/TSA-MD/TSA-MD.train.json
    checksum: "f433fe1e27fda7786e8a2455d54a83d0"
    extra: true
  - dest: assets/data/twitter-acl14/test.raw
    url: https://raw.githubusercontent.com/songyouwei/ABSA-PyTorch/9a7c6c1c993ad772d5f439d32af4899b6698ea67/datasets/acl-14-short-data/test.raw
    checksum: "804c12ec5dddf2bce0fa491167c0be19"
    extra: true
  - dest: assets/data/twitter-acl14/train.raw
    url: https://raw.githubusercontent.com/songyouwei/ABSA-PyTorch/9a7c6c1c993ad772d5f439d32af4899b6698ea67/datasets/acl-14-short-data/train.raw
    checksum: "e23410025ff38a71f07a36db594d4cb1"
    extra: true
  - dest: assets/data/unlabelled/airlines-skytrax.txt.gz
    checksum: "0fd91832eec6c9540bd2babc1f9c1752"
    extra: true
  - dest: assets/data/unlabelled/apps-googleplay.txt.gz
    checksum: "ba8f5e12e11f9fcd3cc99c9a533c74e0"
    extra: true
  - dest: assets/data/unlabelled/beauty-ulta.txt.gz
    checksum: "d16c8cb5a4113496d7cbde90861fd3ef"
    extra: true
  - dest: assets/data/unlabelled/books-amazon.txt.gz
    checksum: "540ac64ff57b22ce4b42f8abdc95d733"
    extra: true
  - dest: assets/data/unlabelled/cars-edmunds.txt.gz
    checksum: "6098ee7cf48eb8a01f55ae2401cd69ca"
    extra: true
  - dest: assets/data/unlabelled/clothing-amazon.txt.gz
    checksum: "14bd1fe542a2722fc9b3bea74dd21e76"
    extra: true
  - dest: assets/data/unlabelled/electronics-amazon.txt.gz
    checksum: "be9814581a5487abb9b95d8d33be7b72"
    extra: true
  - dest: assets/data/unlabelled/grocery-amazon.txt.gz
    checksum: "fbc098ae9bebc3e136fee91095559c20"
    extra: true
  - dest: assets/data/unlabelled/home-amazon.txt.gz
    checksum: "277d801abe16e4af4c46c216ece60164"
    extra: true
  - dest: assets/data/unlabelled/hotels-chicago.txt.gz
    checksum: "5a04db6e0f8301a3eaef80e610e09ca0"
    extra: true
  - dest: assets/data/unlabelled/hotels-tripadvisor.txt.gz
    checksum: "eb1d04e3ebbebdb43764a4802c69b0cf"
    extra: true
  - dest: assets/data/unlabelled/lounges-seats-skytrax.txt.gz
    checksum: "3df3b7a6fb51cd47bd71f4df91f42318"
    extra: true
  - dest: assets/data/unlabelled/movies-amazon.txt.gz
    checksum: "5cd1d0baede7d2f9ef977182e668929e"
    extra: true
  - dest: assets/data/unlabelled/restaurants-tripadvisor.txt.gz
    checksum: "89f6454ff75e6cbb82b61f540ab1b61a"
    extra: true
  - dest: assets/data/unlabelled/restaurants-zomato.txt.gz
    checksum: "60befa3f9134e9d3b6e5a5bab672f2a3"
    extra: true
  - dest: assets/data/bilingual/dictionaries/zhang2017acl.es-en.txt
    url: https://raw.githubusercontent.com/MysteryVaibhav/vanGAN/8e82ecf749b3914df7f24dee4a62f71a3c19fafe/data/zhang2017acl.es-en.txt
    checksum: "4a10c93a5b6452ec66fed68604606db5"
    extra: true
  - dest: assets/data/bilingual/es-en/word2vec.en
    url: https://raw.githubusercontent.com/THUNLP-MT/UBiLexAT/6d7d1dd534879553769a4fa4b3ce28b7ec96ba7f/data/es-en/word2vec.en
    checksum: "bd04a58c0f4a62d02ec131ed38cf91c5"
    extra: true
  - dest: assets/data/bilingual/es-en/word2vec.es
    url: https://raw.githubusercontent.com/THUNLP-MT/UBiLexAT/6d7d1dd534879553769a4fa4b3ce28b7ec96ba7f/data/es-en/word2vec.es
    checksum: "c6539fa9d4d6a3a99b68fa95df49b28b"
    extra: true
  - dest: assets/data/blitzer/books/negative.parsed
    url: https://raw.githubusercontent.com/yftah89/PBLM-Domain-Adaptation/2eef6454720535ceac864d1c07852f61d61e963c/data/books/negative.parsed
    checksum: "799aa4d7e69732fe7f4e6a2cbf963951"
    extra: true
  - dest: assets/data/blitzer/books/positive.parsed
    url: https://raw.githubusercontent.com/yftah89/PBLM-Domain-Adaptation/2eef6454720535ceac864d1c07852f61d61e963c/data/books/positive.parsed
    checksum: "c4d22092b041263ae43ec009244d472f"
    extra: true
  - dest: assets/data/blitzer/dvd/negative.parsed
    url: https://raw.githubusercontent.com/yftah89/PBLM-Domain-Adaptation/2eef6454720535ceac864d1c07852f61d61e963c/data/dvd/negative.parsed
    checksum: "2127602e88b8f05b084f75c088ea5e13"
    extra: true
  - dest: assets/data/blitzer/dvd/positive.parsed
    url: https://raw.githubusercontent.com/yftah89/PBLM-Domain-Adaptation/2eef6454720535ceac864d1c07852f61d61e963c/data/dvd/positive.parsed
    checksum: "bf8a2f42e26f5605303c95d0e52ba6c1"
    extra: true
  - dest: assets/data/blitzer/electronics/negative.parsed
    url: https://raw.githubusercontent.com/yftah89/PBLM-Domain-Adaptation/2eef6454720535ceac864d1c07852f61d61e963c/data/electronics/negative.parsed
    checksum: "8f72eb812c89269541a3010dbc8d3769"
    extra: true
  - dest: assets/data/blitzer/electronics/positive.parsed
    url: https://raw.githubusercontent.com/yftah89/PBLM-Domain-Adaptation/2eef6454720535ceac864d1c07852f61d61e963c/data/electronics/positive.parsed
    checksum: "3096f6ee3b36c83d522053e9fee7c3b7"
    extra: true
  - dest: assets/data/blitzer/kitchen/negative.parsed
    url: https://raw.githubusercontent.com/yftah89/PBLM-Domain-Adaptation/2eef6454720535ceac864d1c07852f61d61e963c/data/kitchen/negative.parsed
    checksum: "b2cc0da63569196407bb6c8f4b1ee711"
    extra: true
  - dest: assets/data/blitzer/kitchen/positive.parsed
    url: https://raw.githubusercontent.com/yftah89/PBLM-Domain-Adaptation/2eef6454720535ceac864d1c07852f61d61e963c/data/kitchen/positive.parsed
    checksum: "7d0c888e54c0c9d2a3785ce13ad561ed"
    extra: true
