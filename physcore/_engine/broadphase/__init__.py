"""The broad phase: finding the pairs of colliders whose fat AABBs overlap."""
