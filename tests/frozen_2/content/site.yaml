format: 1
title: Made-up studies
description: Every vote, label and reply here is made up.
salt: frozen
