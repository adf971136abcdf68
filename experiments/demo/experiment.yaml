name: Demo shop
url: http://127.0.0.1/  # replaced by the address at which the shop is served
variations:
  # Passes as it is.
  - name: Orange button
    request: Make the main button orange and have it say "Shop the collection"
    css: |
      .hero .buy { background: #c2410c; }
    js: |
      document.querySelector(".hero .buy").textContent = "Shop the collection";
    expect:
      - {selector: .hero .buy, style: {background-color: "#c2410c"}}
      - {selector: .hero .buy, text: Shop the collection}

  # Leaves dark text on a dark ground. The search finds the repair.
  - name: Dark delivery banner
    request: Give the free delivery banner a dark green background
    css: |
      .delivery { background: #1d3a2f; }
    expect:
      - {selector: .delivery, style: {background-color: "#1d3a2f"}}

  # Colours the names, and not the prices.
  - name: Green prices
    request: Show the prices in green
    css: |
      .product h3 { color: #15803d; }
    expect:
      - {selector: .price, style: {color: "#15803d"}}
